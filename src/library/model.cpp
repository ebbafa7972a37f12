#include "tensorloupe/model.h"

#include <clocale>
#include <new>
#include <utility>

#include "api/check.h"
#include "api/exchange.h"
#include "api/inspect.h"
#include "api/open.h"
#include "api/session.h"
#include "core/literal_json.h"
#include "library/convert.h"

namespace tensorloupe {
namespace {

// Numbers are read and written by the C library, and the program around us may have chosen a decimal comma.
class NeutralLocale {
 public:
  NeutralLocale() = default;
  NeutralLocale(const NeutralLocale&) = delete;
  NeutralLocale& operator=(const NeutralLocale&) = delete;
  ~NeutralLocale() {
    uselocale(callers_);
    freelocale(neutral_);
  }

 private:
  locale_t neutral_ = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t callers_ = uselocale(neutral_);
};

// Gives what `work` gives; or else an empty value, and the reason in `failure`.
template <class Failure, class Work>
auto guarded(Failure& failure, Work work) -> decltype(work()) {
  const NeutralLocale locale;
  try {
    return work();
  } catch (const tl::Error& error) {
    failure.emplace(tl::public_kind(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    failure.emplace(ErrorKind::over_limit, "out of memory");
  } catch (const std::exception& error) {
    failure.emplace(ErrorKind::invalid, error.what());
  }
  return {};
}

tl::ModelCost check_and_cost(tl::Document& document) {
  const tl::Program program = tl::check(document);
  return tl::cost_of(document.model, program);
}

}  // namespace

struct Model::State {
  explicit State(const std::vector<std::string>& paths) : document(tl::open_paths(paths)) {}

  tl::Document document;
  tl::ModelCost cost = check_and_cost(document);
  std::string format{document.model[document.model.header.format]};
  std::string version{document.model[document.model.header.version]};
  std::vector<Graph> graphs = tl::public_graphs(document.model);
  std::vector<Diagnostic> diagnostics = tl::public_diagnostics(document.model);
  tl::Session session{document};
};

Model::Model(const std::string& path, const std::vector<std::string>& companions, Failure& failure)
    : state_(guarded(failure, [&] {
        std::vector<std::string> paths = companions;
        paths.insert(paths.begin(), path);
        return std::make_unique<State>(paths);
      })) {}

Model::Model(Model&& other) noexcept = default;
Model& Model::operator=(Model&& other) noexcept = default;
Model::~Model() = default;

const std::string& Model::format() const { return state_->format; }
const std::string& Model::version() const { return state_->version; }
const std::vector<Graph>& Model::graphs() const { return state_->graphs; }
const std::vector<Diagnostic>& Model::diagnostics() const { return state_->diagnostics; }

std::string Model::json(Failure& failure) const {
  return guarded(failure, [&] { return tl::json_text(tl::describe_model(state_->document.model, state_->cost)); });
}

Tensor Model::constant(const std::string& name, Failure& failure) const {
  return guarded(failure, [&] { return tl::public_tensor(tl::constant_named(state_->document, name)); });
}

std::vector<NamedTensor> Model::run(const std::vector<NamedTensor>& inputs, Failure& failure) {
  return guarded(failure, [&] {
    std::vector<tl::NamedTensor> given;
    given.reserve(inputs.size());
    for (const NamedTensor& input : inputs) given.push_back(tl::own_tensor(input));
    std::vector<NamedTensor> outputs;
    for (const auto& [name, tensor] : tl::run_on_arrays(state_->document, state_->session, std::move(given)))
      outputs.push_back({name, tl::public_tensor(tensor)});
    return outputs;
  });
}

void Model::reset() { state_->session.reset(); }

}  // namespace tensorloupe
