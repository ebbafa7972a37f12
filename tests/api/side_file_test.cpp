#include "api/side_file.h"

#include <cmath>

#include "support/testing.h"

namespace tl {
namespace {

Model two_nodes() {
  Model model;
  const std::vector<NodeId> nodes{model.add(Node{.name = model.add_text("conv")}),
                                  model.add(Node{.name = model.add_text("a, b")})};
  model.add(Graph{.nodes = model.add_range(nodes)});
  model.finish();
  return model;
}

std::vector<double> figures_in(std::string_view name, std::string_view text) {
  return std::get<NodeFigures>(read_side_file(two_nodes(), name, text)).columns.at(0).by_node;
}

Labels labels_in(std::string_view name, std::string_view text) {
  return std::get<Labels>(read_side_file(two_nodes(), name, text));
}

TEST_CASE("figures are the same however the table was saved") {
  const std::vector<double> expected{1234.5, -2};
  for (const char* csv :
       {"conv,1234.5\n\"a, b\",-2", "Times\r\n\r\nnode;ms\r\nconv;1.234,5\r\na, b;-2\r\n",
        "1 234,5 ms\tconv\n-2 ms\ta, b", ",node,ms\n0,conv,1000\n1,\"a, b\",-2\n2,conv,234.5\n3,gone,7"}) {
    CHECK_MESSAGE(figures_in("t.csv", csv) == expected, csv);
  }
  for (const char* json : {R"({"conv": 1234.5, "a, b": -2})", R"([{"n": "conv", "t": 1234.5}, {"t": -2, "n": "a, b"}])",
                           R"({"version": 1, "nodes": {"conv": {"t": 1234.5}, "a, b": {"t": "-2"}}})"}) {
    CHECK_MESSAGE(figures_in("t.json", json) == expected, json);
  }
  CHECK(std::isnan(figures_in("t.csv", "conv;1\na, b;n/a")[1]));
}

TEST_CASE("figures that could mean two things are refused by name") {
  CHECK_FAILS(figures_in("t.csv", "conv;1,234"), "invalid", "1,234");
  CHECK_FAILS(figures_in("t.csv", "conv;1 ms\na, b;2 s"), "invalid", "another unit");
  CHECK_FAILS(figures_in("t.csv", "node,ms\nconv,1,5"), "invalid", "more cells than the header");
  CHECK_FAILS(figures_in("t.csv", "other,1\nmore,2"), "invalid", "name of a node");
}

TEST_CASE("labels are the same however they were saved") {
  const Labels expected{"cat", "sea lion"};
  for (const char* lines : {"cat\nsea lion\n", "cat\rsea lion", "id,name\n1,\"sea lion\"\n0,cat",
                            "0: cat\r\n1: sea lion", "n02123045 cat\nn02077923 sea lion"}) {
    CHECK_MESSAGE(labels_in("l.txt", lines) == expected, lines);
  }
  for (const char* json : {R"(["cat", "sea lion"])", R"({"id2label": {"1": "sea lion", "0": "cat"}})",
                           R"({"0": ["n1", "cat"], "1": ["n2", "sea lion"]})", R"({"cat": 0, "sea lion": 1})"}) {
    CHECK_MESSAGE(labels_in("l.json", json) == expected, json);
  }
  CHECK(labels_in("l.txt", "0\n1\n2") == Labels{"0", "1", "2"});
  CHECK_FAILS(labels_in("l.txt", "# cat\n# sea lion"), "invalid", "no labels");
}

}  // namespace
}  // namespace tl
