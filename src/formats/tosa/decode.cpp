#include "formats/tosa/decode.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "core/error.h"
#include "core/limits.h"
#include "formats/node_limit.h"
#include "formats/tosa/attributes.h"
#include "formats/tosa/elements.h"

namespace tl::tosa {
namespace {

using flatbuffer::Table;

constexpr std::size_t no_block = static_cast<std::size_t>(-1);

// Its position among the blocks is that of its graph in the model.
struct Block {
  Table table;
  std::size_t region = 0;
  std::string_view name;
  std::size_t parent = no_block;  // That of the first operator to run it, whose values it may use.
  bool is_queued = false;
  std::unordered_map<std::string_view, ValueId> values;
};

std::string software_text(const Table& version) {
  return concat(version.integer("_major"), ".", version.integer("_minor"), ".", version.integer("_micro"),
                version.text("_modifier"));
}

class Decoder {
 public:
  Decoder(const Edition& edition, Document& document)
      : edition_(edition),
        catalog_(document.catalog),
        model_(document.model),
        release_(model_.add_text(edition.release)) {}

  void decode(const Table& root) {
    describe(root);
    list_blocks(root);
    // A block comes after the one that runs it, so that it finds that one's values.
    std::size_t next = 0;
    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      enqueue(index, no_block);
      while (next < queue_.size()) decode_block(queue_[next++]);
    }
  }

 private:
  void describe(const Table& root) {
    model_.header.title = model_.add_text("TOSA");
    model_.header.version = model_.add_text(edition_.version);
    Attributes metadata;
    if (edition_.is_draft) metadata.push_back({"draft", Literal::of_boolean(true)});
    if (const Table writer = root.table("software_version")) {
      metadata.push_back({"writer version", Literal::of_string(software_text(writer))});
    }
    if (const Table reader = root.table("compatibility").table("min_reader_version")) {
      metadata.push_back({"oldest reader", Literal::of_string(software_text(reader))});
    }
    model_.header.metadata = model_.add_attributes(metadata);
  }

  void list_blocks(const Table& root) {
    const std::vector<Table> regions = root.tables("regions");
    std::uint64_t node_count = 0;
    for (std::size_t region = 0; region < regions.size(); ++region) {
      const std::vector<Table> blocks = regions[region].tables("blocks");
      for (const Table& block : blocks) {
        node_count += block.count("operators");
        const bool goes_by_region = region > 0 && blocks.size() == 1 && !regions[region].text("name").empty();
        blocks_.push_back({block, region, (goes_by_region ? regions[region] : block).text("name")});
      }
    }
    require_node_count(node_count);
    if (blocks_.empty()) fail_invalid("it has no block of operators");
    const auto entry = std::ranges::find_if(
        blocks_, [](const Block& block) { return block.region == 0 && block.table.text("name") == "main"; });
    if (entry != blocks_.end()) std::rotate(blocks_.begin(), entry, entry + 1);

    for (std::size_t index = 0; index < blocks_.size(); ++index) {
      const Block& block = blocks_[index];
      const auto [first, is_new] = by_region_name_.try_emplace(regions[block.region].text("name"), index);
      if (!is_new && first->second != no_block && blocks_[first->second].region != block.region)
        first->second = no_block;
      by_block_name_.try_emplace({block.region, block.table.text("name")}, index);
      model_.add(Graph{.name = model_.add_text(block.name)});
    }
  }

  void enqueue(std::size_t index, std::size_t parent) {
    if (std::exchange(blocks_[index].is_queued, true)) return;
    blocks_[index].parent = parent;
    queue_.push_back(index);
  }

  void decode_block(std::size_t index) {
    Block& block = blocks_[index];
    block.values.reserve(block.table.count("tensors"));
    for (const Table& tensor : block.table.tables("tensors")) declare(block, tensor, add_tensor(tensor));
    for (const Table& shape : block.table.tables("shapes")) {
      declare(block, shape, model_.add(value_of(shape, shape_type, {shape.integer("rank")})));
    }
    std::vector<NodeId> nodes;
    for (const Table& op : block.table.tables("operators")) nodes.push_back(add_operator(index, op));
    const auto ends = [&](const char* field) {
      std::vector<ValueId> values;
      for (const std::string_view name : block.table.texts(field)) values.push_back(resolve(index, name));
      return model_.add_range(values);
    };
    const GraphId graph{static_cast<std::uint32_t>(index)};
    model_[graph].nodes = model_.add_range(nodes);
    model_[graph].inputs = ends("inputs");
    model_[graph].outputs = ends("outputs");
  }

  void declare(Block& block, const Table& table, ValueId value) {
    const auto [first, is_new] = block.values.try_emplace(table.text("name"), value);
    if (is_new || model_.type_of(first->second) == model_.type_of(value)) return;
    model_.report(Severity::error, {}, concat("the tensor ", first->first, " is declared twice, with different types"));
  }

  Value value_of(const Table& table, std::string_view type, const Shape& shape) {
    Value value{.name = model_.add_text(table.text("name")), .dtype = dtype_of(type)};
    if (type == shape_type) value.type_name = model_.add_text(type);
    if (value.dtype == DType::unknown) value.type_name = model_.add_text(literal_text(table.literal("type")));
    if (!table.boolean("is_unranked")) model_.set_shape(value, shape);
    const flatbuffer::ByteVector data = table.bytes("data");
    value.constant = {.offset = data.offset, .length = data.bytes.size()};
    if (const auto offset = static_cast<std::uint64_t>(table.integer("offset")); offset > 1) {
      value.constant = {.offset = offset, .length = static_cast<std::uint64_t>(table.integer("size"))};
    }
    value.constant.encoding = std::to_underlying(encoding_of(edition_.release, type, shape, value.constant.length));
    return value;
  }

  ValueId add_tensor(const Table& tensor) {
    const std::string_view variable_name = tensor.text("variable_name");
    // Every block that may use a variable declares it again.
    ValueId* variable = nullptr;
    if (tensor.boolean("variable")) variable = &variables_[variable_name.empty() ? tensor.text("name") : variable_name];
    if (variable != nullptr && *variable) return *variable;

    Value value = value_of(tensor, tensor.symbol("type"), tensor.integers("shape"));
    value.is_state = variable != nullptr;
    Attributes annotations;
    if (!variable_name.empty()) annotations.push_back({"variable_name", Literal::of_string(variable_name)});
    if (tensor.integer("scale_type") != 0) {
      annotations.push_back({"scale_type", tensor.literal("scale_type")});
      annotations.push_back({"block_shape", tensor.literal("block_shape")});
      value.type_name = model_.add_text(concat(tensor.symbol("type"), " in scaled blocks"));
    }
    if (!annotations.empty()) value.annotations = model_.add_attributes(annotations);
    const ValueId id = model_.add(value);
    if (variable != nullptr) *variable = id;
    return id;
  }

  // A name that nothing declares gets a value of unknown type.
  ValueId resolve(std::size_t block, std::string_view name) {
    std::size_t scope = block;
    for (std::uint32_t depth = 0; scope != no_block && depth <= limits::nesting; ++depth) {
      const auto found = blocks_[scope].values.find(name);
      if (found != blocks_[scope].values.end()) return found->second;
      scope = blocks_[scope].parent;
    }
    return blocks_[block].values[name] = model_.add(Value{.name = model_.add_text(name)});
  }

  Range<Port> ports(std::size_t block, const std::vector<std::string_view>& names) {
    std::vector<Port> ports;
    ports.reserve(names.size());
    for (const std::string_view name : names) ports.push_back({.value = resolve(block, name)});
    return model_.add_range(ports);
  }

  // A name stands for the first block of a region, or else for a block of the operator's own region. One that
  // two regions share stands for neither.
  std::size_t find_block(std::size_t from, std::string_view name) const {
    if (const auto found = by_region_name_.find(name); found != by_region_name_.end()) return found->second;
    const auto found = by_block_name_.find({blocks_[from].region, name});
    return found == by_block_name_.end() ? no_block : found->second;
  }

  Range<GraphId> link_subgraphs(std::size_t block, Attributes& attributes) {
    const NodeId next_node{static_cast<std::uint32_t>(model_.nodes().size())};
    std::vector<GraphId> graphs;
    for (auto& [name, value, is_default] : attributes) {
      if (!name.ends_with("_graph") && !name.ends_with("_branch")) continue;
      const std::size_t target = find_block(block, value.text);
      if (target == no_block) {
        model_.report(Severity::error, next_node, concat("no single region or block is named ", value.text));
        continue;
      }
      enqueue(target, block);
      graphs.push_back({static_cast<std::uint32_t>(target)});
      value = Literal::of_graph(graphs.back().index, blocks_[target].name);
    }
    return model_.add_range(graphs);
  }

  NodeId add_operator(std::size_t block, const Table& op) {
    const std::string_view known_type = op.symbol("op");
    Node node{
        .version = release_, .inputs = ports(block, op.texts("inputs")), .outputs = ports(block, op.texts("outputs"))};
    Text& type = types_[op.integer("op")];
    if (type.empty()) type = model_.add_text(known_type.empty() ? concat("OP_", op.integer("op")) : known_type);
    node.type = type;
    if (known_type == "CONST" || known_type == "CONST_SHAPE") {
      node.role = NodeRole::constant;
      for (const Port& port : model_[node.outputs]) model_[port.value].is_constant = true;
    }
    const DType dtype = node.inputs.empty() ? DType::unknown : model_[model_[node.inputs][0].value].dtype;
    const OperatorDefinition* definition = catalog_.find(known_type, catalog_.version_index(edition_.release));
    Attributes attributes = attributes_of(op, definition, catalog_, edition_.release, dtype);
    node.subgraphs = link_subgraphs(block, attributes);
    node.attributes = model_.add_attributes(attributes);
    if (const std::string_view location = op.table("location").text("text"); !location.empty()) {
      node.annotations = model_.add_attributes({{"location", Literal::of_string(location)}});
    }
    const NodeId id = model_.add(node);
    if (!known_type.empty() && op.integer("attribute_type") != 0 && op.symbol("attribute_type").empty()) {
      model_.report(Severity::error, id,
                    concat("its attributes are of the unknown kind ", op.integer("attribute_type")));
    }
    return id;
  }

  const Edition& edition_;
  const Catalog& catalog_;
  Model& model_;
  Text release_;
  std::vector<Block> blocks_;
  std::vector<std::size_t> queue_;
  std::unordered_map<std::string_view, std::size_t> by_region_name_;
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> by_block_name_;
  std::unordered_map<std::string_view, ValueId> variables_;
  std::unordered_map<std::int64_t, Text> types_;
};

}  // namespace

void decode_graphs(const Table& root, const Edition& edition, Document& document) {
  Decoder(edition, document).decode(root);
}

}  // namespace tl::tosa
