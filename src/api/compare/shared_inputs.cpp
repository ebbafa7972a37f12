#include "api/compare/shared_inputs.h"

#include <algorithm>
#include <utility>

#include "analysis/compare/pair_values.h"
#include "analysis/compare/reals.h"
#include "core/quantization.h"
#include "io/transpose.h"

namespace tl::compare {
namespace {

std::span<const ValueId> inputs_of(const Model& model) { return model[model.graphs()[0].inputs]; }

bool takes_scaled_input(const Model& model) {
  return std::ranges::any_of(inputs_of(model), [&](ValueId input) { return model[input].is_scaled(); });
}

// The same real numbers in the other input's type. Integers with no scale stand for themselves.
Tensor in_type_of(const Operand& given, const Model& model, ValueId input) {
  const DType dtype = model[input].dtype;
  if (dtype == given.tensor.dtype() && !(given.has_scales() && model[input].is_scaled())) return given.tensor;
  if (!model[input].is_scaled() && !is_real(dtype)) return given.tensor;
  const Reals reals(given);
  Tensor result(dtype, given.tensor.shape());
  const Reals destination({model, input, result});
  for (std::size_t i = 0; i < reals.size(); ++i) destination.store(result, i, reals[i]);
  return result;
}

// Moving the channels is left to prepare_inputs, unless the shapes cannot tell that it is needed.
Tensor in_shape_of(Tensor tensor, std::string_view layout, const Model& model, ValueId input) {
  const std::string_view wanted = model[model[input].layout];
  if (layout != wanted && layout.size() == tensor.shape().size() && std::ranges::is_permutation(layout, wanted)) {
    std::vector<std::size_t> order;
    // A file may name two axes alike.
    std::string untaken(layout);
    for (const char axis : wanted) untaken[order.emplace_back(untaken.find(axis))] = '\0';
    return transposed(tensor, order);
  }
  const TensorType type = model.type_of(input);
  const auto long_axes = [](Dims dims) {
    return std::ranges::count_if(dims, [](std::int64_t dim) { return dim != 1; });
  };
  const bool is_either_flat = type.is_static() && std::min(long_axes(*type.shape), long_axes(tensor.shape())) <= 1;
  if (is_either_flat && known_element_count(*type.shape) == element_count(tensor.shape())) tensor.reshape(*type.shape);
  return tensor;
}

struct Party {
  char letter;
  const Document& document;
  std::vector<ValueId> partners;  // For each of its inputs, the other's.
};

SharedInputs led_by(const Party& leader, const Party& follower, const RunRequest& request) {
  const Model& first = leader.document.model;
  const Model& second = follower.document.model;
  PreparedInputs led = prepare_inputs(leader.document, request.files, request.inputs);
  SharedInputs shared{.notes = seeding_notes(led, request.inputs.seed)};
  std::vector<InputFile> carried;
  for (std::size_t i = 0; i < led.tensors.size(); ++i) {
    const ValueId input = inputs_of(first)[i];
    const ValueId partner = leader.partners[i];
    if (!partner) continue;
    Tensor tensor = in_type_of({first, input, led.tensors[i].tensor}, second, partner);
    carried.push_back({.input = std::string(second[second[partner].id]),
                       .tensor = in_shape_of(std::move(tensor), first[first[input].layout], second, partner)});
  }
  PreparedInputs followed;
  try {
    followed = prepare_inputs(follower.document, carried, {.seed = request.inputs.seed, .transpose = true});
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::usage) throw;
    // A picture is made ready for each model in its own way.
    if (std::ranges::none_of(request.files, [](const InputFile& file) { return file.picture.has_value(); }))
      fail_usage(follower.letter, " cannot take the input of ", leader.letter,
                 ", so each needs its own: ", error.what());
    followed = prepare_inputs(follower.document, request.files, request.inputs);
  }
  for (std::size_t i = 0; i < followed.tensors.size(); ++i) {
    const auto& [name, tensor] = followed.tensors[i];
    const auto place = std::ranges::find(inputs_of(first), follower.partners[i]) - inputs_of(first).begin();
    if (!follower.partners[i]) {
      shared.notes.push_back(concat("Only ", follower.letter, " has the input ", name, ", which is seeded."));
    } else if (const Tensor& origin = led.tensors[static_cast<std::size_t>(place)].tensor;
               origin.type() != tensor.type()) {
      shared.notes.push_back(concat("Input ", name, " of ", follower.letter, " is ", type_text(tensor.type()),
                                    ", made from ", leader.letter, "'s ", type_text(origin.type()), "."));
    }
  }
  if (!led.seeded.empty() && takes_scaled_input(first) != takes_scaled_input(second))
    shared.notes.emplace_back("Seeded values are unlike those that a model is calibrated on, and overstate its error.");
  shared.a = std::move(led.tensors);
  shared.b = std::move(followed.tensors);
  if (leader.letter == 'B') std::swap(shared.a, shared.b);
  return shared;
}

}  // namespace

std::vector<std::string> seeding_notes(const PreparedInputs& inputs, std::uint64_t seed) {
  std::vector<std::string> notes;
  for (const std::string& name : inputs.seeded)
    notes.push_back(concat("Input ", name, " was not given, and has seeded values (seed ", seed, ")."));
  return notes;
}

SharedInputs share_inputs(const Comparison& comparison, const Document& a, const Document& b,
                          const RunRequest& request) {
  if (!request.files_of_b.empty()) {
    PreparedInputs of_a = prepare_inputs(a, request.files, request.inputs);
    PreparedInputs of_b =
        prepare_inputs(b, request.files_of_b, {.seed = request.inputs.seed, .transpose = request.inputs.transpose});
    std::vector<std::string> notes = seeding_notes(of_a, request.inputs.seed);
    std::ranges::move(seeding_notes(of_b, request.inputs.seed), std::back_inserter(notes));
    return {std::move(of_a.tensors), std::move(of_b.tensors), std::move(notes)};
  }
  const Party second{'B', b, pair_inputs(comparison)};
  Party first{'A', a};
  for (const ValueId input : inputs_of(a.model)) {
    const auto found = std::ranges::find(second.partners, input);
    const auto place = static_cast<std::size_t>(found - second.partners.begin());
    first.partners.push_back(found == second.partners.end() ? ValueId{} : inputs_of(b.model)[place]);
  }
  // Seeded integers fill the range that the model was calibrated for, and the other model can hold them exactly.
  const bool b_leads = request.files.empty() && takes_scaled_input(b.model) && !takes_scaled_input(a.model);
  const Party& leader = b_leads ? second : first;
  const Party& follower = b_leads ? first : second;
  try {
    return led_by(leader, follower, request);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::usage) throw;
    try {
      return led_by(follower, leader, request);
    } catch (const Error& other) {
      if (other.kind() != ErrorKind::usage) throw;
    }
    throw;
  }
}

}  // namespace tl::compare
