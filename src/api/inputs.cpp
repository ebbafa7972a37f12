#include "api/inputs.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>

#include "api/foreign_file.h"
#include "api/image_input.h"
#include "core/example_shape.h"
#include "core/packing.h"
#include "formats/lowering.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/seeded.h"
#include "io/transpose.h"

namespace tl {
namespace {

// The order of axes that moves an array's channels from first to last place, or back, and so makes it fit.
std::optional<std::vector<std::size_t>> fitting_transpose(Dims given, Dims wanted) {
  if (given.size() < 3) return std::nullopt;
  for (const auto pivot : {std::size_t{2}, given.size() - 1}) {
    std::vector<std::size_t> order(given.size());
    std::iota(order.begin(), order.end(), 0);
    std::rotate(order.begin() + 1, order.begin() + static_cast<std::ptrdiff_t>(pivot), order.end());
    if (are_compatible(transposed(given, order), wanted)) return order;
  }
  return std::nullopt;
}

bool is_broken_at_any_size(const Document& document) {
  return std::ranges::contains(document.model.files(), true, &ModelFile::is_missing) ||
         std::ranges::any_of(lower_for_shapes(document).problems, [](const LoweringProblem& problem) {
           return problem.severity == Severity::error && problem.kind == ErrorKind::invalid;
         });
}

// Past this, a seeded input is not made before the model is known to run.
constexpr std::int64_t most_elements_seeded_on_trust = 1 << 24;

// With spaces, commas or the brackets of a pasted list between them.
Tensor typed_numbers(std::string text, DType dtype, std::string_view input) {
  std::ranges::replace_if(text, [](char c) { return std::string_view(",;[]()\t\r\n").contains(c); }, ' ');
  std::vector<std::string_view> words = split(text, ' ');
  std::erase(words, "");
  Tensor tensor(is_whole(dtype) ? DType::int64 : DType::float64, {static_cast<std::int64_t>(words.size())});
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (const auto integer = parse_integer(words[index])) {
      tensor.set_integer(index, *integer);
    } else if (const auto real = parse_real(words[index]); real && !is_whole(dtype)) {
      tensor.set_real(index, *real);
    } else {
      fail_usage("input ", input, " takes ", is_whole(dtype) ? "whole numbers" : "numbers", ", not ", words[index]);
    }
  }
  return tensor;
}

class InputSet {
 public:
  InputSet(const Model& model, const InputOptions& options)
      : model_(model), options_(options), inputs_(model[model.graphs()[0].inputs]), given_(inputs_.size()) {
    for (const ValueId input : inputs_) {
      positions_.try_emplace(id_of(types_.size()), types_.size());
      types_.push_back(model.type_of(input));
    }
    for (const auto& [name, shape] : options.sizes) {
      const std::size_t position = position_of(name);
      if (types_[position].shape && !are_compatible(shape, *types_[position].shape)) {
        fail_usage(description_of(position), ", so it cannot be ", shape_text(shape));
      }
      types_[position].shape = shape;
      sized_.insert(position);
    }
  }

  void read(const InputFile& given) {
    if (given.tensor) return set(position_of(given.input), *given.tensor);
    if (!given.file) return read_typed(position_of(given.input), given.typed);
    const ByteSource& file = *given.file;
    if (given.picture) return read_picture(position_of(given.input), file, *given.picture);
    const Bytes head = file.read(0, std::min<std::uint64_t>(file.size(), 8));
    if (!is_npz(head)) {
      const std::size_t position = position_of(given.input);
      set(position, is_npy(head) ? read_npy(file.read_all()) : read_raw(position, file));
      return;
    }
    std::vector<NamedTensor> arrays = read_npz(file);
    if (!given.input.empty() && arrays.size() != 1)
      fail_usage("input ", given.input, " takes one array, not ", arrays.size());
    for (auto& [name, tensor] : arrays) {
      // np.savez calls an array that was given no name "arr_0".
      const bool is_unnamed = arrays.size() == 1 && name == "arr_0" && inputs_.size() == 1;
      set(position_of(is_unnamed || !given.input.empty() ? given.input : name), std::move(tensor));
    }
  }

  PreparedInputs finish(const Document& document) {
    for (const auto& [position, number] : fills_) fill(position, number);
    std::vector<InputType> types;
    bool is_in_doubt = false;
    for (std::size_t position = 0; position < inputs_.size(); ++position) {
      types.push_back({inputs_[position], given_[position] ? given_[position]->type() : seeded_type(position)});
      if (given_[position]) continue;
      const auto count = known_element_count(*types.back().type.shape);
      is_in_doubt |= !model_.type_of(inputs_[position]).is_static() || !count || *count > most_elements_seeded_on_trust;
    }
    // A model that cannot run may state an absurd input. Its refusal says more than a failure to fill that would.
    if (is_in_doubt) require_runnable(document, types);

    PreparedInputs prepared;
    for (std::size_t position = 0; position < inputs_.size(); ++position) {
      const std::string id(id_of(position));
      if (!given_[position]) {
        const auto& [dtype, shape] = types[position].type;
        given_[position] = seeded_tensor(dtype, *shape, options_.seed + (std::uint64_t{position} << 32U));
        prepared.seeded.push_back(id);
      }
      prepared.tensors.push_back({id, std::move(*given_[position])});
    }
    return prepared;
  }

 private:
  std::string_view id_of(std::size_t position) const { return model_[model_[inputs_[position]].id]; }

  std::string description_of(std::size_t position) const {
    const std::string_view layout = model_[model_[inputs_[position]].layout];
    return concat("input ", id_of(position), " is ", type_text(types_[position]),
                  layout.empty() ? "" : concat(" (", layout, ")"));
  }

  std::size_t position_of(std::string_view name) const {
    if (name.empty() && inputs_.size() == 1) return 0;
    if (const auto found = positions_.find(name); found != positions_.end()) return found->second;
    std::vector<std::string_view> ids;
    for (std::size_t position = 0; position < inputs_.size(); ++position) ids.push_back(id_of(position));
    if (ids.empty()) fail_usage("the model takes no input");
    if (name.empty()) fail_usage("say which input this is for: the model has ", join(ids, ", "));
    const auto found = std::ranges::find(inputs_, input_named(model_, name));
    if (found == inputs_.end()) fail_usage("the model has no input named ", name, "; it has ", join(ids, ", "));
    return found - inputs_.begin();
  }

  Tensor read_raw(std::size_t position, const ByteSource& file) const {
    refuse_placeholder(file);
    const TensorType& type = types_[position];
    if (!type.is_static()) fail_usage(description_of(position), ": raw bytes need its whole shape");
    const std::uint64_t size = packed_byte_size(type.dtype, *type.shape);
    if (file.size() != size) {
      fail_usage(description_of(position), ", which is ", counted(size, "byte"), ", but this file has ",
                 grouped_text(file.size()), " and is neither .npy nor .npz");
    }
    return unpack(type.dtype, *type.shape, file.read_all());
  }

  void read_picture(std::size_t position, const ByteSource& file, const PictureFile& given) {
    const Picture picture{given.width, given.height, file.read_all()};
    set(position, image_input_of(model_, inputs_[position], types_[position], picture, given.settings).tensor);
  }

  // The last open axis takes the length of the list.
  void read_typed(std::size_t position, const std::string& text) {
    Tensor numbers = typed_numbers(text, types_[position].dtype, id_of(position));
    if (numbers.size() == 1) {
      fills_.emplace_back(position, std::move(numbers));
      return;
    }
    const auto count = static_cast<std::int64_t>(numbers.size());
    Shape shape = types_[position].shape.value_or(Shape{unknown_dim});
    const auto open = std::find(shape.rbegin(), shape.rend(), unknown_dim);
    std::ranges::replace(shape, unknown_dim, 1);
    if (open != shape.rend()) *open = count / std::max<std::int64_t>(element_count(shape), 1);
    if (element_count(shape) != count) {
      fail_usage(description_of(position), ", but ", counted(numbers.size(), "number"), " were typed");
    }
    numbers.reshape(std::move(shape));
    set(position, std::move(numbers));
  }

  void fill(std::size_t position, const Tensor& number) {
    Tensor tensor(number.dtype(), *seeded_type(position).shape);
    std::ranges::fill(tensor.elements<std::uint64_t>(), number.elements<std::uint64_t>()[0]);
    set(position, std::move(tensor));
  }

  void set(std::size_t position, Tensor tensor) {
    if (given_[position]) fail_usage("input ", id_of(position), " is given twice");
    const std::string mismatch = concat(description_of(position), ", but the array is ", type_text(tensor.type()));
    const auto& [dtype, shape] = types_[position];
    if (shape && !are_compatible(tensor.shape(), *shape)) fit_shape(tensor, *shape, mismatch);
    if (dtype != DType::unknown && dtype != tensor.dtype()) {
      const bool are_whole = is_whole(dtype) && is_whole(tensor.dtype());
      if (!are_whole && !(is_real(dtype) && is_real(tensor.dtype()))) fail_usage(mismatch);
      Tensor converted = tensor.converted(dtype);
      if (are_whole && converted.to_reals() != tensor.to_reals())
        fail_usage(mismatch, ", with values outside that range");
      tensor = std::move(converted);
    }
    given_[position] = std::move(tensor);
    sized_.insert(position);
  }

  void fit_shape(Tensor& tensor, const Shape& shape, const std::string& mismatch) const {
    // Axes of length one change nothing about the order of elements.
    if (is_static(shape) && without_ones(tensor.shape()) == without_ones(shape)) {
      tensor.reshape(shape);
      return;
    }
    const auto order = fitting_transpose(tensor.shape(), shape);
    if (!order) fail_usage(mismatch);
    if (!options_.transpose)
      throw TransposeWouldFit(ErrorKind::usage,
                              concat(mismatch, "; it would fit transposed to axes ", join(*order, ", ")));
    tensor = transposed(tensor, *order);
  }

  // Where a size was left open, a misfit is that size's fault before it is the file's.
  void require_runnable(const Document& document, std::span<const InputType> types) const try {
    lower_for_run(document, types);
  } catch (const Error& error) {
    const auto open =
        std::ranges::find_if(types, [&](const InputType& input) { return !model_.type_of(input.value).is_static(); });
    if (error.kind() != ErrorKind::invalid || open == types.end() || is_broken_at_any_size(document)) throw;
    fail_usage("the model does not run with input ", model_[model_[open->value].id], " as ", type_text(open->type),
               ", so give its open inputs other sizes (", error.what(), ")");
  }

  TensorType seeded_type(std::size_t position) const {
    const auto& [dtype, stated] = types_[position];
    if (!stated || dtype == DType::unknown)
      fail_usage("the model does not state the shape and type of input ", id_of(position), ": give it an array");
    Shape shape = *stated;
    // Token ids and their masks, for one, have to be of one length.
    for (const std::size_t other : sized_) {
      if (is_static(shape)) break;
      if (model_.type_of(inputs_[other]).shape != stated) continue;
      shape = given_[other] ? given_[other]->shape() : types_[other].shape.value_or(shape);
    }
    return {dtype, example_shape(model_, inputs_[position], std::move(shape))};
  }

  const Model& model_;
  const InputOptions& options_;
  std::span<const ValueId> inputs_;
  std::vector<TensorType> types_;
  std::vector<std::optional<Tensor>> given_;
  std::unordered_map<std::string_view, std::size_t> positions_;
  std::set<std::size_t> sized_;                        // The positions for which the caller gave a size or an array.
  std::vector<std::pair<std::size_t, Tensor>> fills_;  // They wait for the sizes of the other inputs.
};

}  // namespace

PreparedInputs prepare_inputs(const Document& document, std::span<const InputFile> files, const InputOptions& options) {
  const Model& model = document.model;
  if (model.graphs().empty()) fail_unsupported("this is ", model[model.header.title], ", which holds no graph to run");
  InputSet inputs(model, options);
  for (const InputFile& given : files) {
    try {
      inputs.read(given);
    } catch (Error& error) {
      if (given.file) error.name_file(given.file->name());
      throw;
    }
  }
  try {
    return inputs.finish(document);
  } catch (Error& error) {
    error.name_file(model[model.files().front().name]);
    throw;
  }
}

}  // namespace tl
