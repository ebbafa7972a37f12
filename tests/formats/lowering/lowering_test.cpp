#include "formats/lowering.h"

#include "api/shapes.h"
#include "formats/format.h"
#include "support/testing.h"

namespace tl {
namespace {

void lower_toy_node(NodeLowering& n) {
  if (n.type() == "Double") return n.set_output(n.b.concat({n.input(0), n.input(0)}, n.integer("axis", -1)));
  if (n.type() == "Copy") return n.set_output(n.b.clamp(n.input(0), 0, 1));
  if (n.type() == "Rigid") return n.set_output(n.b.reshape(n.input(0), n.b.static_shape(n.input(0))));
  if (n.type() != "Recurse") n.refuse_operator();
  n.set_outputs(n.lowering.lower_graph({0}, n.lowering.lower_graph({0}, n.inputs())));
}

class ToyFormat final : public Format {
 public:
  std::string_view name() const override { return "toy"; }
  Match sniff(const Probe&) const override { return Match::none; }
  void decode(const Source&, const FindFile&, Document&) const override {}
  void lower(const Document&, Lowering& lowering) const override { lowering.lower_model({lower_toy_node}); }
};

const ToyFormat toy_format;

struct Link {
  std::string type;
  Attributes attributes;
  std::optional<Shape> stated;
};

// Node i, named "n" and its number, makes value i + 1 from value i. The input is "x".
Document chain(const Shape& input, const std::vector<Link>& links) {
  Document document{.format = &toy_format};
  Model& model = document.model;
  const ValueId first = model.add(Value{.name = model.add_text("x"), .dtype = DType::float32});
  model.set_shape(model[first], input);
  ValueId last = first;
  std::vector<NodeId> nodes;
  for (const Link& link : links) {
    const ValueId next = model.add(Value{.dtype = link.stated ? DType::float32 : DType::unknown});
    if (link.stated) model.set_shape(model[next], *link.stated);
    nodes.push_back(model.add(Node{.name = model.add_text(concat("n", nodes.size())),
                                   .type = model.add_text(link.type),
                                   .inputs = model.add_range<Port>({{.value = last}}),
                                   .outputs = model.add_range<Port>({{.value = next}}),
                                   .attributes = model.add_attributes(link.attributes)}));
    last = next;
  }
  model.add(Graph{.nodes = model.add_range(nodes),
                  .inputs = model.add_range<ValueId>({first}),
                  .outputs = model.add_range<ValueId>({last})});
  model.finish();
  return document;
}

std::string type_of(const Document& document, std::uint32_t value) {
  return type_text(document.model.type_of({value}));
}

TEST_CASE("shapes are filled in, and again for other sizes") {
  Document document = chain({-1, 3}, {{"Double"}, {"Rigid"}});
  infer_shapes(document);
  CHECK(type_of(document, 1) == "float32 ?×6");
  CHECK(document.model[ValueId{1}].is_inferred);
  CHECK_FALSE(document.model[ValueId{2}].has_rank);
  for (const std::int64_t batch : {2, 5}) {
    infer_shapes(document, std::vector<NamedShape>{{"x", {batch, 3}}});
    CHECK(type_of(document, 2) == concat("float32 ", batch, "×6"));
  }
  infer_shapes(document);
  CHECK(type_of(document, 0) == "float32 ?×3");
  CHECK(document.model.diagnostics().empty());
  CHECK_FAILS(infer_shapes(document, std::vector<NamedShape>{{"x", {1, 4}}}), "usage", "?×3, not 1×4");
  CHECK_FAILS(infer_shapes(document, std::vector<NamedShape>{{"y", {1, 3}}}), "usage", "no input named y");
}

TEST_CASE("a bad node spoils that node only") {
  Document document = chain({2, 3}, {{"Mystery", {}, Shape{4}},
                                     {"Double", {}, Shape{9}},
                                     {"Double", {{"axis", Literal::of_integer(7)}}, Shape{5}},
                                     {"Double"}});
  infer_shapes(document);
  infer_shapes(document);
  const Model& model = document.model;
  CHECK(model.type_of({2}).shape == Shape{9});
  CHECK(model.type_of({4}).shape == Shape{10});
  REQUIRE(model.diagnostics().size() == 2);
  CHECK(model.diagnostics()[0].severity == Severity::warning);
  CHECK(model[model.diagnostics()[1].message] == "axis 7 is out of range for rank 1");
}

TEST_CASE("one message lists all that cannot be run, and no echo of it") {
  const Document document =
      chain({2}, {{"Copy", {{"gain", Literal::of_integer(2)}}}, {"Mystery"}, {"Rigid"}, {"Mystery"}, {"Copy"}});
  CHECK(testing::error_of([&] { lower_for_run(document, {}); }) ==
        "unsupported: attribute gain of Copy is not supported (node n0); "
        "the operator Mystery is not supported (node n1 and 1 more)");
  const Attribute unstored{"gain", Literal::of_integer(1), true};
  CHECK(lower_for_run(chain({2}, {{"Copy", {unstored}}}), {}).bindings.size() == 2);
}

TEST_CASE("an attribute of the wrong kind is invalid") {
  CHECK_FAILS(lower_for_run(chain({2}, {{"Double", {{"axis", Literal::of_string("last")}}}}), {}), "invalid",
              "node n0: attribute axis is \"last\", which is not an integer");
}

TEST_CASE("a graph that runs itself is over a limit") {
  CHECK_FAILS(lower_for_run(chain({2}, {{"Recurse"}}), {}), "over-limit", "nested more than 64");
}

}  // namespace
}  // namespace tl
