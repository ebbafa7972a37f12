#include "api/compare/describe.h"

#include "analysis/compare/arrangement.h"
#include "api/json_object.h"

namespace tl::compare {
namespace {

template <class T>
Literal id_of(const Model& model, Id<T> id) {
  return id ? Literal::of_string(model[model[id].id]) : Literal();
}

Literal texts_of(const std::vector<std::string>& texts) { return list_of(texts, Literal::of_string); }

JsonObject describe_node(const Model& model, NodeId node) {
  JsonObject object;
  object.add("id", id_of(model, node)).add("type", node ? Literal::of_string(model[model[node].type]) : Literal());
  return object;
}

Literal describe_nodes(const Model& model, const std::vector<NodeId>& nodes) {
  return list_of(nodes, [&](NodeId node) { return describe_node(model, node).take(); });
}

Literal describe_changes(const Model& a, const Model& b, std::span<const Change> changes) {
  Literal nodes = Literal::of_list({});
  for (std::size_t first = 0, end = 0; first < changes.size(); first = end) {
    const NodePair pair = changes[first].nodes;
    while (end < changes.size() && changes[end].nodes.b == pair.b) ++end;
    Literal list = list_of(changes.subspan(first, end - first), [](const Change& change) {
      JsonObject object;
      object.add("kind", name_of(change.kind)).add("subject", change.subject);
      if (change.detail.empty()) return object.add("before", change.before).add("after", change.after).take();
      return object.add("detail", change.detail).take();
    });
    nodes.items.push_back(
        describe_node(b, pair.b).add("id_a", id_of(a, pair.a)).add("changes", std::move(list)).take());
  }
  return nodes;
}

JsonObject& add_agreement(JsonObject& object, const std::optional<Agreement>& agreement, Dims shape) {
  const auto real = [&](double Agreement::* figure) {
    return agreement ? Literal::of_float64(*agreement.*figure) : Literal();
  };
  object.add("cosine", real(&Agreement::cosine)).add("sqnr", real(&Agreement::sqnr));
  object.add("largest_error", real(&Agreement::largest_error));
  return object.add("largest_at", agreement ? Literal::of_integers(index_of(agreement->largest_at, shape)) : Literal());
}

Literal describe_pair(const Model& a, const Model& b, const ValuePair& pair) {
  JsonObject object = describe_node(b, pair.nodes.b);
  object.add("id_a", id_of(a, pair.nodes.a)).add("value", id_of(b, pair.b)).add("value_a", id_of(a, pair.a));
  object.add("shape", Literal::of_integers(pair.shape_b)).add("shape_a", Literal::of_integers(pair.shape_a));
  add_agreement(object.add("outcome", name_of(pair.outcome)), pair.total, pair.shape_b);
  object.add("clipped", Literal::of_boolean(pair.is_clipped));
  JsonObject own;
  object.add("own", pair.own ? add_agreement(own, pair.own, pair.shape_b).take() : Literal());
  return object.add("transposed", Literal::of_boolean(pair.is_transposed))
      .add("fitted", Literal::of_boolean(pair.is_fitted))
      .take();
}

Literal describe_lone(const Model& model, const std::vector<LoneValue>& values) {
  return list_of(values, [&](const LoneValue& lone) {
    return describe_node(model, lone.node)
        .add("value", id_of(model, lone.value))
        .add("within", id_of(model, lone.within))
        .take();
  });
}

Literal describe_dump(const Model& model, const ValuePair& pair) {
  JsonObject object = describe_node(model, pair.nodes.a);
  object.add("value", id_of(model, pair.a)).add("file", pair.file).add("shape", Literal::of_integers(pair.shape_a));
  add_agreement(object.add("outcome", name_of(pair.outcome)), pair.total, pair.shape_a);
  object.add("transposed", Literal::of_boolean(pair.is_transposed)).add("fitted", Literal::of_boolean(pair.is_fitted));
  if (!pair.mismatch) return object.take();
  const Mismatch& mismatch = *pair.mismatch;
  object.add("index", Literal::of_integers(mismatch.index)).add("offset", Literal::of_unsigned(mismatch.offset));
  object.add("expected", Literal::of_float64(mismatch.expected)).add("found", Literal::of_float64(mismatch.found));
  return object.add("differing", Literal::of_unsigned(mismatch.count)).take();
}

}  // namespace

Literal describe_diff(const Model& a, const Model& b, const StructureDiff& structure, const ValueDiff* values) {
  JsonObject object;
  object.add("added", describe_nodes(b, structure.added)).add("removed", describe_nodes(a, structure.removed));
  object.add("changed", describe_changes(a, b, structure.changes));
  object.add("matched", list_of(structure.matches, [&](NodePair pair) {
               return JsonObject().add("id", id_of(b, pair.b)).add("id_a", id_of(a, pair.a)).take();
             }));
  std::vector<std::string> notes = structure.notes;
  if (values != nullptr) {
    object.add("first_divergence", id_of(b, values->first_divergence)).add("summary", values->summary);
    object.add("pairs", list_of(values->pairs, [&](const ValuePair& pair) { return describe_pair(a, b, pair); }));
    object.add("unpaired", describe_lone(b, values->lone_b)).add("unpaired_a", describe_lone(a, values->lone_a));
    notes.insert(notes.end(), values->notes.begin(), values->notes.end());
  }
  return object.add("notes", texts_of(notes)).take();
}

Literal describe_dumps(const Model& model, const ValueDiff& diff) {
  JsonObject object;
  for (const char* key : {"added", "removed", "changed"}) object.add(key, Literal::of_list({}));
  object.add("first_divergence", id_of(model, diff.first_divergence)).add("summary", diff.summary);
  object.add("first_difference", diff.first_pair ? describe_dump(model, diff.pairs[*diff.first_pair]) : Literal());
  object.add("pairs", list_of(diff.pairs, [&](const ValuePair& pair) { return describe_dump(model, pair); }));
  object.add("unpaired", describe_lone(model, diff.lone_a)).add("unpaired_files", texts_of(diff.lone_files));
  return object.add("notes", texts_of(diff.notes)).take();
}

}  // namespace tl::compare
