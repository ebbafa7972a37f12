#include "formats/mslite/tensor_uses.h"

#include <algorithm>
#include <array>
#include <utility>

#include "formats/byte_reader.h"

namespace tl::mslite {
namespace {

using flatbuffer::Table;

// Their third input is a bias.
constexpr auto layers_with_bias = std::to_array<std::string_view>(
    {"Conv2DFusion", "Conv2dTransposeFusion", "FullConnection", "MatMulFusion", "ScaleFusion", "LayerNormFusion",
     "Conv2D", "DepthwiseConv2D", "DeConv2D", "DeDepthwiseConv2D", "MatMul", "Scale", "LayerNorm"});

class UseFinder {
 public:
  UseFinder(const std::vector<Table>& tensors, std::optional<Release> release)
      : tensors_(tensors), release_(release), uses_(tensors.size()) {}

  void mark(const std::vector<std::int64_t>& indices, bool TensorUse::* flag) {
    for (const std::int64_t index : indices) use_at(index).*flag = true;
  }

  void read_node(const Table& node) {
    const Table primitive = node.table("primitive").table("value");
    // Before release 1.3, the body of a loop also lists the constants that it passes on.
    const bool lists_constants = primitive && primitive.type_name().starts_with("Partial") && !is_from(1, 3);
    if (!lists_constants) mark(node.integers("outputIndex"), &TensorUse::is_produced);
    const std::vector<std::int64_t> inputs = node.integers("inputIndex");
    if (!primitive || inputs.empty()) return;
    const std::string_view type = primitive.type_name();
    if (inputs.size() > 2 && std::ranges::contains(layers_with_bias, type)) {
      use_at(inputs[2]).is_bias = dtype_of(tensor_at(inputs[1]).integer("dataType")) != DType::int32;
    }
    if (type == "InstanceNorm") use_at(inputs[0]).states_layout = true;
    read_channel_axes(type, primitive, inputs);
  }

  std::vector<TensorUse> finish() && { return std::move(uses_); }

 private:
  // The file does not store the axis along which scales vary: the runtime takes it from the consumer.
  void read_channel_axes(std::string_view type, const Table& primitive, const std::vector<std::int64_t>& inputs) {
    if (inputs.size() > 1 && (type == "MatMulFusion" || type == "MatMul")) {
      const bool is_transposed_a = primitive.boolean("transpose_a") || primitive.boolean("transposeA");
      const bool is_transposed_b = primitive.boolean("transpose_b") || primitive.boolean("transposeB");
      const std::int64_t rows = is_from(1, 6) ? -2 : 0;
      use_at(inputs[0]).channel_axis = rows + (is_transposed_a ? 1 : 0);
      use_at(inputs[1]).channel_axis = rows + (is_transposed_b ? 0 : 1);
    } else if (type == "Conv2dTransposeFusion" && inputs.size() > 1 && is_from(1, 8)) {
      const std::int64_t groups = primitive.integer("group");
      const bool is_depthwise = groups == primitive.integer("in_channel") && groups == primitive.integer("out_channel");
      use_at(inputs[1]).channel_axis = is_depthwise ? 0 : -1;
    } else if (type == "Gather" && inputs.size() > 2 && is_from(1, 6)) {
      // The low half of an int64 serves as well.
      const auto axis = tensor_at(inputs[2]).bytes("data").bytes;
      if (axis.size() >= sizeof(std::int32_t)) use_at(inputs[0]).channel_axis = ByteReader(axis).take<std::int32_t>();
    } else if (type == "QuantDTypeCast") {
      use_at(inputs[0]).channel_axis = primitive.integer("axis");
    }
  }

  bool is_from(std::int64_t major, std::int64_t minor) const { return release_ >= Release{major, minor}; }
  bool exists(std::int64_t index) const { return index < std::ssize(tensors_); }
  Table tensor_at(std::int64_t index) const {
    return exists(index) ? tensors_[static_cast<std::size_t>(index)] : Table();
  }
  // The decoder of nodes reports an index that is out of range.
  TensorUse& use_at(std::int64_t index) { return exists(index) ? uses_[static_cast<std::size_t>(index)] : spare_; }

  const std::vector<Table>& tensors_;
  std::optional<Release> release_;
  std::vector<TensorUse> uses_;
  TensorUse spare_;
};

}  // namespace

std::vector<TensorUse> find_tensor_uses(const Table& root, const std::vector<Table>& tensors,
                                        std::optional<Release> release) {
  UseFinder finder(tensors, release);
  finder.mark(root.integers("inputIndex"), &TensorUse::is_model_input);
  for (const Table& graph : root.tables("subGraph")) {
    finder.mark(graph.integers("inputIndices"), &TensorUse::is_subgraph_input);
  }
  for (const Table& node : root.tables("nodes")) finder.read_node(node);
  return std::move(finder).finish();
}

}  // namespace tl::mslite
