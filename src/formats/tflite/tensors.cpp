#include "formats/tflite/tensors.h"

#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "core/text.h"
#include "formats/tflite/encodings.h"

namespace tl::tflite {
namespace {

using flatbuffer::Table;

// What a custom operator reads need not come from anywhere: accelerators are given their working memory that way.
enum class Origin : std::uint8_t { none, custom_operand, input, node };

std::vector<Origin> origins_in(const Table& subgraph, const std::vector<bool>& is_custom) {
  std::vector<Origin> origins(subgraph.count("tensors"));
  const auto mark = [&](const std::vector<std::int64_t>& indices, Origin origin) {
    for (const std::int64_t index : indices) {
      if (index >= 0 && index < std::ssize(origins)) origins[static_cast<std::size_t>(index)] = origin;
    }
  };
  const std::vector<Table> operators = subgraph.tables("operators");
  for (const Table& op : operators) {
    const std::int64_t code = op.integer("opcode_index");
    const bool reads_freely = code < std::ssize(is_custom) && is_custom[static_cast<std::size_t>(code)];
    mark(op.integers("inputs"), reads_freely ? Origin::custom_operand : Origin::none);
  }
  for (const Table& op : operators) mark(op.integers("outputs"), Origin::node);
  mark(subgraph.integers("inputs"), Origin::input);
  return origins;
}

class TensorDecoder {
 public:
  TensorDecoder(const Table& tensor, Range<Value> siblings, Model& model)
      : tensor_(tensor), siblings_(siblings), model_(model), value_{.name = model.add_text(tensor.text("name"))} {}

  void add(Origin origin, Storage& storage) {
    read_type();
    value_.is_state = tensor_.boolean("is_variable");
    if (origin < Origin::input && !value_.is_state) read_place(storage);
    value_.is_state |= origin == Origin::custom_operand && !value_.is_constant;
    // No dimensions stand for an unknown rank too, unless the tensor's use says otherwise.
    read_shape(value_.is_constant || (origin == Origin::input && model_.graphs().empty()));
    if (origin == Origin::input && value_.has_rank && !is_static(model_[value_.shape])) {
      annotations_.push_back({"default shape", Literal::of_integers(tensor_.integers("shape"))});
    }
    read_quantization(tensor_.table("quantization"));
    if (tensor_.has("variant_tensors")) annotations_.push_back({"elements", tensor_.literal("variant_tensors")});
    value_.annotations = model_.add_attributes(annotations_);
    model_.add(value_);
  }

 private:
  void report(std::string_view fault) {
    model_.report(Severity::error, {}, concat("the tensor ", tensor_.text("name"), " ", fault));
  }

  void read_type() {
    const std::string name = lower_case(tensor_.symbol("type"));
    value_.dtype = dtype_named(name).value_or(DType::unknown);
    if (name == name_of(value_.dtype)) return;
    value_.type_name = model_.add_text(name.empty() ? concat("type ", tensor_.integer("type")) : name);
  }

  void read_place(Storage& storage) {
    const bool is_external = tensor_.integer("external_buffer") != 0;
    const std::int64_t index = tensor_.integer(is_external ? "external_buffer" : "buffer");
    const std::optional<Constant> place = is_external ? storage.external_buffer(index) : storage.buffer(index);
    if (!place) report(concat("names buffer ", index, ", which the file does not have"));
    const Table sparsity = tensor_.table("sparsity");
    value_.constant = place.value_or(Constant{});
    value_.is_constant = !place || place->length > 0 || sparsity || std::ranges::contains(tensor_.integers("shape"), 0);
    if (sparsity) {
      value_.constant.encoding = std::to_underlying(Encoding::sparse);
      annotations_.push_back({std::string(sparsity_annotation), describe_sparsity(sparsity)});
    } else if (value_.dtype == DType::string) {
      value_.constant.encoding = std::to_underlying(Encoding::strings);
    }
  }

  void read_shape(bool is_stated_exactly) {
    const bool may_vary = !value_.is_constant && !value_.is_state && tensor_.count("shape_signature") > 0;
    const Shape dims = tensor_.integers(may_vary ? "shape_signature" : "shape");
    if (dims.size() > limits::rank) {
      report(concat("has rank ", dims.size(), "; the limit is ", limits::rank));
    } else if (!dims.empty() || is_stated_exactly || tensor_.boolean("has_rank")) {
      model_.set_shape(value_, dims);
    }
  }

  void read_quantization(const Table& parameters) {
    for (const char* bound : {"min", "max"}) {
      if (parameters.count(bound) == 1) annotations_.push_back({bound, parameters.literal(bound).items[0]});
    }
    if (parameters.integer("details_type") != 0) read_details(parameters);
    const std::vector<double> scales = parameters.reals("scale");
    // Old converters wrote a scale of 0 on tensors that are not quantised.
    if (!is_integer(value_.dtype) || scales.empty() || scales == std::vector{0.0}) return;
    std::vector<std::int64_t> zero_points = parameters.integers("zero_point");
    if (zero_points.size() > 1 && zero_points.size() != scales.size()) {
      report(concat("has ", counted(scales.size(), "scale"), ", but ", zero_points.size(), " zero points"));
    }
    const std::int64_t shared = zero_points.empty() ? 0 : zero_points.front();
    zero_points.resize(scales.size(), shared);
    value_.quantization = {model_.add_range(scales), model_.add_range(zero_points)};
    // Some converters gave a bias the axis of its filter.
    if (scales.size() > 1 && value_.shape.count > 1) {
      value_.quantization.axis = static_cast<std::int32_t>(parameters.integer("quantized_dimension"));
    }
  }

  void read_details(const Table& parameters) {
    const Table details = parameters.table("details");
    if (parameters.symbol("details_type") != "BlockwiseQuantization") {
      annotations_.push_back({std::string(other_quantization_annotation), Literal::of_map(details.attributes())});
      return;
    }
    Attributes fields{{"block_size", details.literal("block_size")}};
    for (const char* field : {"scales", "zero_points"}) {
      const std::int64_t index = details.integer(field);
      if (index >= 0 && index < siblings_.count)
        fields.push_back({field, Literal::of_integer(siblings_.first + index)});
    }
    annotations_.push_back({std::string(blocks_annotation), Literal::of_map(std::move(fields))});
  }

  Table tensor_;
  Range<Value> siblings_;
  Model& model_;
  Value value_;
  Attributes annotations_;
};

}  // namespace

Range<Value> decode_tensors(const Table& subgraph, const std::vector<bool>& is_custom, Storage& storage, Model& model) {
  const Range<Value> values{static_cast<std::uint32_t>(model.values().size()), subgraph.count("tensors")};
  const std::vector<Origin> origins = origins_in(subgraph, is_custom);
  const std::vector<Table> tensors = subgraph.tables("tensors");
  for (std::size_t index = 0; index < tensors.size(); ++index) {
    TensorDecoder(tensors[index], values, model).add(origins[index], storage);
  }
  return values;
}

}  // namespace tl::tflite
