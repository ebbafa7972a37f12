#include "api/session.h"

#include "formats/format.h"
#include "formats/lowering.h"
#include "support/testing.h"

namespace tl {
namespace {

// Whatever the file: sum = the total of x over all runs, and y = 100 / sum.
class TallyFormat final : public Format {
 public:
  mutable int lowerings = 0;

  std::string_view name() const override { return "tally"; }
  Match sniff(const Probe& /*probe*/) const override { return Match::certain; }

  void decode(const Source& file, const FindFile& /*find_file*/, Document& document) const override {
    document.add_source(file->name(), file);
    Model& model = document.model;
    const auto value = [&](std::string_view id) {
      return model.add(Value{.name = model.add_text(id), .dtype = DType::int32});
    };
    const auto node = [&](std::string_view type, ValueId input, ValueId output) {
      return model.add(Node{.name = model.add_text(type),
                            .type = model.add_text(type),
                            .inputs = model.add_range<Port>({{.value = input}}),
                            .outputs = model.add_range<Port>({{.value = output}})});
    };
    const ValueId x = value("x");
    const ValueId sum = value("sum");
    const ValueId y = value("y");
    model.add(Graph{.nodes = model.add_range<NodeId>({node("tally", x, sum), node("share", sum, y)}),
                    .inputs = model.add_range<ValueId>({x}),
                    .outputs = model.add_range<ValueId>({y})});
  }

  void lower(const Document& /*document*/, Lowering& lowering) const override {
    ++lowerings;
    lowering.lower_model({.lower_node = [](NodeLowering& n) {
      if (n.type() == "share") return n.set_output(n.b.divide(100, n.input(0)));
      const Var before = n.b.read_state("total", {DType::int32, Shape{}}, n.b.scalar(DType::int32, 0));
      n.set_output(n.b.add(before, n.b.reduce(prim::ReduceOp::sum, n.input(0), {0}, false)));
      n.b.write_state("total", n.output());
    }});
  }
};

struct Tally {
  RunResult run(const std::vector<std::int64_t>& x, const RunOptions& options = {}) {
    return session.run({{"x", Tensor::of_integers(DType::int32, {std::ssize(x)}, x)}}, options);
  }
  std::int64_t y(const std::vector<std::int64_t>& x) { return run(x).outputs.at(0).tensor.integer_at(0); }

  TallyFormat format;
  Document document = decode_document(format, memory_source("model.tally", "-"));
  Session session{document};
};

TEST_CASE_FIXTURE(Tally, "a session plans again only for new shapes, and keeps its state until it is reset") {
  CHECK(y({1, 1}) == 50);
  CHECK(y({1, 2}) == 20);
  CHECK(format.lowerings == 1);
  CHECK(y({5}) == 10);
  CHECK(format.lowerings == 2);
  session.reset();
  CHECK(y({4}) == 25);
}

TEST_CASE_FIXTURE(Tally, "a session captures what lies between its inputs and outputs") {
  const RunResult result = run({3, 4}, {.capture = true});
  REQUIRE(result.captured.size() == 1);
  CHECK(result.captured[0].name == "sum");
  CHECK(result.captured[0].tensor.integer_at(0) == 7);
  CHECK(result.outputs.at(0).name == "y");
  CHECK(run({1, 1}).captured.empty());
}

constexpr ValueId sum_value{1};
constexpr ValueId y_value{2};

TEST_CASE_FIXTURE(Tally, "a wanted value is computed again as the last run had it, and nothing after it is") {
  CHECK(y({5}) == 20);
  CHECK(y({20}) == 4);
  const RunResult again = run({20}, {.wanted = {sum_value}});
  CHECK(again.outputs.empty());
  CHECK(again.captured.at(0).tensor.integer_at(0) == 25);
  CHECK(run({-5}, {.wanted = {sum_value}}).captured.at(0).tensor.integer_at(0) == 0);
  CHECK(y({25}) == 2);
}

TEST_CASE_FIXTURE(Tally, "a given value reaches its readers, while its own node is still observed") {
  std::string seen;
  const RunResult result =
      run({3, 4}, {.given = {{sum_value, Tensor::of_integers(DType::int32, {}, {4})}},
                   .observe = [&](ValueId value,
                                  const Tensor& tensor) { seen += concat(value.index, "=", tensor.text_at(0), " "); },
                   .times_nodes = true});
  CHECK(seen == "0=3 1=7 2=25 ");
  CHECK(result.node_milliseconds.size() == 2);
  CHECK(run({1}, {.wanted = {y_value}, .given = {{sum_value, Tensor::of_integers(DType::int32, {}, {50})}}})
            .captured.at(0)
            .tensor.integer_at(0) == 2);
}

TEST_CASE_FIXTURE(Tally, "a session's errors name the file and the node") {
  CHECK_FAILS(y({0}), "unpredictable", "model.tally: node share: an integer is divided by zero");
  CHECK_FAILS(session.run({}), "usage", "model.tally: the input x is missing");
  CHECK_FAILS(run({1, 2, 3}, {.memory_limit = 10}), "over-limit", "memory limit");
}

}  // namespace
}  // namespace tl
