#include "viewer/run_inputs.h"

#include <algorithm>

#include "core/byte_source.h"
#include "core/error.h"
#include "viewer/message/image_fields.h"

namespace tl {
namespace {

bool has_extension(const GivenFile& file, std::string_view extension) {
  return equal_ignoring_case(extension_of(file.name), extension);
}

}  // namespace

bool RunInput::needs_size() const { return !type.is_static() && !(file && has_extension(*file, ".npy")); }

// Sizes with any of "x", "×", commas or spaces between them.
std::optional<Fields> RunInput::size_record() const {
  if (!needs_size() || trim(size).empty()) return std::nullopt;
  std::string text = size;
  std::ranges::replace_if(text, [](char c) { return std::string_view("xX×,*[]()").contains(c); }, ' ');
  Shape shape;
  for (const std::string_view part : split(text, ' ')) {
    if (part.empty()) continue;
    shape.push_back(parse_integer(part).value_or(unknown_dim));
    if (shape.back() < 0) fail_usage("The size of ", id, " should be whole numbers, such as 1×3×224×224.");
  }
  return Fields().set("name", id).set("shape", Literal::of_integers(shape));
}

Fields RunInput::file_record() const {
  Fields record = Fields().set("input", id).set("handle", file->handle);
  if (file->is_picture()) put_settings(record.set("width", file->width).set("height", file->height), image.settings());
  return record;
}

RunInputs::RunInputs(const Model& model) {
  if (model.graphs().empty()) return;
  for (const ValueId value : model[model.graphs()[0].inputs]) {
    inputs.push_back({.value = value,
                      .id = std::string(model[model[value].id]),
                      .type = model.type_of(value),
                      .image = {model, value}});
  }
}

RunInput* RunInputs::input_for(const GivenFile& file) {
  std::vector<RunInput*> fitting;
  for (RunInput& input : inputs) {
    if (input.awaited == file.name || (input.id == stem_of(file.name) && test_name.empty())) return &input;
    if (!file.is_picture() || inputs.size() == 1 || picture_axes_of(input.type, input.image.place))
      fitting.push_back(&input);
  }
  if (!test_name.empty()) return nullptr;
  const auto free = std::ranges::find_if(fitting, [](const RunInput* input) { return !input->file; });
  if (free != fitting.end()) return *free;
  return fitting.size() == 1 ? fitting.front() : nullptr;
}

void RunInputs::take(GivenFile file, std::string_view input) {
  transposes = false;
  problem.clear();
  if (input.empty() && has_extension(file, ".npz")) {
    remove_test();
    archive = std::move(file);
    for (RunInput& each : inputs) each.file.reset();
    return;
  }
  if (input.empty()) dropped_.push_back(file);
  const auto named = std::ranges::find(inputs, input, &RunInput::id);
  RunInput* target = named != inputs.end() ? &*named : input_for(file);
  if (target != nullptr) {
    archive.reset();
    target->file = std::move(file);
  } else if (test_name.empty()) {
    problem = concat("No input is left that can take ", printable(file.name),
                     ". Choose the file beside the input it is for.");
  } else {
    problem =
        concat(printable(file.name), " is not among the inputs of ", printable(test_name), ", so it is not used.");
  }
}

void RunInputs::take_test(std::string_view name, const std::vector<Fields>& records) {
  for (const Fields& record : records) {
    if (std::ranges::contains(inputs, record.text("input"), &RunInput::id)) continue;
    problem = printable(concat(name, " is for another model: this one has no input named ", record.text("input"), "."));
    return;
  }
  remove_test();
  problem.clear();
  archive.reset();
  test_name = name;
  for (const Fields& record : records) {
    RunInput& input = *std::ranges::find(inputs, record.text("input"), &RunInput::id);
    input.awaited = record.text("file");
    input.file.reset();
    for (const GivenFile& file : dropped_) {
      if (file.name == input.awaited) input.file = file;
    }
  }
}

void RunInputs::remove_test() {
  test_name.clear();
  for (RunInput& input : inputs) input.awaited.clear();
}

std::vector<Fields> RunInputs::sizes() const {
  std::vector<Fields> records;
  for (const RunInput& input : inputs) {
    if (std::optional<Fields> record = input.size_record()) records.push_back(std::move(*record));
  }
  return records;
}

void RunInputs::add_to(Message& request) const {
  const std::int64_t number = trim(seed).empty() ? 0 : parse_integer(seed).value_or(-1);
  if (number < 0 || number > 0xFFFFFFFF) fail_usage("The seed should be a whole number from 0 to 4,294,967,295.");
  request.set("seed", number).set("transpose", transposes);
  for (const Fields& size : sizes()) request.add("sizes", size);
  if (archive) request.add("inputs", Fields().set("input", "").set("handle", archive->handle));
  for (const RunInput& input : inputs) {
    if (input.file) {
      request.add("inputs", input.file_record());
    } else if (!input.awaited.empty()) {
      fail_usage(test_name, " takes ", input.id, " from ", input.awaited, ". Drop that file here.");
    } else if (!archive && !trim(input.numbers).empty()) {
      request.add("typed", Fields().set("input", input.id).set("numbers", input.numbers));
    }
  }
}

}  // namespace tl
