// The comparisons that run a model.
#include <algorithm>
#include <memory>
#include <utility>

#include "analysis/compare/dumps.h"
#include "api/compare/compare.h"
#include "api/compare/shared_inputs.h"
#include "io/npy.h"
#include "io/npz.h"

namespace tl::compare {
namespace {

RunOptions giving(RunOptions options, const Tensors& given) {
  for (const auto& [value, tensor] : given) options.given.push_back({value, tensor});
  return options;
}

// Each run has a session of its own: it starts from fresh state, and only one model's weights are in memory at a time.
// The arguments must outlive the result.
Runner runner_of(const Document& document, const std::vector<NamedTensor>& inputs, const RunOptions& limits) {
  const auto observe = [&](const Observer& observer, const Tensors& given) {
    RunOptions options = giving(limits, given);
    options.observe = observer;
    Session(document).run(inputs, options);
  };
  const auto compute = [&](std::span<const ValueId> wanted, const Tensors& given) {
    RunOptions options = giving(limits, given);
    options.wanted.assign(wanted.begin(), wanted.end());
    std::ranges::sort(options.wanted);
    options.wanted.erase(std::ranges::unique(options.wanted).begin(), options.wanted.end());

    std::vector<NamedTensor> captured = Session(document).run(inputs, options).captured;
    Tensors results;
    auto next = captured.begin();
    for (const ValueId value : options.wanted) {
      if (next != captured.end() && next->name == document.model[document.model[value].id])
        results[value] = std::move(next++->tensor);
    }
    return results;
  };
  return {observe, compute};
}

// The options with a progress that counts through all the runs of a comparison, which are mostly five.
RunOptions over_all_runs(RunOptions options) {
  static constexpr std::uint64_t usual_runs = 5;
  if (!options.progress) return options;
  const auto finished = std::make_shared<std::uint64_t>();
  options.progress = [finished, report = options.progress](std::uint64_t done, std::uint64_t total) {
    report(*finished * total + done, std::max(usual_runs, *finished + 1) * total);
    if (done == total) ++*finished;
  };
  return options;
}

template <class Read>
auto naming(const Source& file, Read read) try {
  return read();
} catch (Error& error) {
  error.name_file(file->name());
  throw;
}

void add_dumps(const Source& file, std::vector<Dump>& dumps) {
  const Bytes head = file->read(0, std::min<std::uint64_t>(file->size(), 8));
  if (is_npz(head) && equal_ignoring_case(extension_of(file->name()), ".npz")) {
    for (auto& [name, tensor] : naming(file, [&] { return read_npz(*file); })) {
      const auto held = std::make_shared<Tensor>(std::move(tensor));
      dumps.push_back({name + ".npy", held->bytes().size(), element_count(held->shape()), [held] { return *held; }});
    }
  } else if (is_npy(head)) {
    const auto read = [file] { return naming(file, [&] { return read_npy(file->read_all()); }); };
    dumps.push_back({file->name(), file->size(), element_count(read().shape()), read});
  } else {
    const auto read = [file] {
      return Tensor(DType::uint8, {static_cast<std::int64_t>(file->size())}, file->read_all());
    };
    dumps.push_back({file->name(), file->size(), std::nullopt, read});
  }
}

// Raw bytes have no shape, so their number decides the one dimension that the model leaves open.
Shape raw_shape_of(const TensorType& type, std::uint64_t bytes) {
  Shape shape = *type.shape;
  const auto open = std::ranges::find(shape, unknown_dim);
  std::ranges::replace(shape, unknown_dim, 1);
  *open = static_cast<std::int64_t>(bytes / std::max<std::uint64_t>(tensor_byte_size(type.dtype, shape), 1));
  return shape;
}

// Adds any sizes that they need to the options, and says in the notes which files they are.
std::vector<InputFile> dumped_inputs(const Model& model, std::span<const Dump> dumps, std::span<const ValueId> places,
                                     InputOptions& options, std::vector<std::string>& notes) {
  std::vector<InputFile> files;
  for (const ValueId input : model[model.graphs()[0].inputs]) {
    const auto place = std::ranges::find(places, input);
    if (place == places.end()) continue;
    const Dump& dump = dumps[static_cast<std::size_t>(place - places.begin())];
    InputFile& file = files.emplace_back(InputFile{.input = std::string(model[model[input].id])});
    Tensor tensor = dump.read();
    if (dump.elements) {
      file.tensor = std::move(tensor);
    } else {
      file.file = memory_source(dump.name, as_text(tensor.bytes()));
      const TensorType type = model.type_of(input);
      if (type.shape && std::ranges::count(*type.shape, unknown_dim) == 1)
        options.sizes.push_back({file.input, raw_shape_of(type, dump.bytes)});
    }
    notes.push_back(concat("Input ", file.input, " is read from ", dump.name, "."));
  }
  return files;
}

}  // namespace

ValueDiff ModelPair::values(const RunRequest& request) const {
  const SharedInputs inputs = share_inputs(comparison_, document_a_, document_b_, request);
  const RunOptions options = over_all_runs(request.options);
  ValueDiff diff = value_diff(comparison_, structure_, runner_of(document_a_, inputs.a, options),
                              runner_of(document_b_, inputs.b, options), request.batch_elements);
  diff.notes.insert(diff.notes.begin(), inputs.notes.begin(), inputs.notes.end());
  return diff;
}

ValueDiff compare_with_dumps(Document& document, std::span<const Source> files, const RunRequest& request,
                             const Tolerances& tolerances) {
  const Side side = side_of(document);
  std::vector<Dump> dumps;
  for (const Source& file : files) add_dumps(file, dumps);
  const std::vector<ValueId> places = place_dumps(side.flow, dumps);

  std::vector<std::string> notes;
  InputOptions options = request.inputs;
  options.transpose = options.transpose || request.files.empty();
  const std::vector<InputFile> given =
      request.files.empty() ? dumped_inputs(side.model, dumps, places, options, notes) : request.files;
  const PreparedInputs inputs = prepare_inputs(document, given, options);
  std::ranges::move(seeding_notes(inputs, options.seed), std::back_inserter(notes));
  ValueDiff diff =
      dump_diff(side.flow, runner_of(document, inputs.tensors, request.options), dumps, places, tolerances);
  diff.notes = std::move(notes);
  return diff;
}

}  // namespace tl::compare
