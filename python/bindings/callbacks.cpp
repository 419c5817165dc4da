// Python classes as methods, and Python functions as scenarios.
#include "python/bindings/callbacks.h"

#include "engine/problem/design.h"
#include "experiments/bench/client_method.h"
#include "experiments/bench/external_method.h"
#include "experiments/bench/parameter_format.h"
#include "experiments/bench/problem_format.h"
#include "experiments/study/loop_run.h"
#include "mtbo/errors.h"
#include "scenarios/baseline.h"
#include "scenarios/function_scenario.h"
#include "scenarios/steady_scenario.h"

namespace mtbo::python {
namespace {

// The client that a child process would run, but in this process.
class CallbackChannel final : public Channel {
 public:
  CallbackChannel(const Callbacks& callbacks, const std::string& name, const ClassOptions& options)
      : callbacks_(callbacks) {
    callbacks.call([&](const py::object& host) {
      client_ = host.attr("open_client")(name, options.keywords, options.timeout);
    });
  }
  ~CallbackChannel() override {  // NOLINT(bugprone-exception-escape): the GIL can always be had.
    const py::gil_scoped_acquire acquire;
    client_ = {};
  }

  void send(std::string_view line) override {
    answer_ = callbacks_.call([&](const py::object&) { return client_(line).cast<std::string>(); });
  }
  std::string read_line() override { return answer_; }
  [[noreturn]] void fail(const std::string& cause) override { throw InputError("the method " + cause); }

 private:
  const Callbacks& callbacks_;
  py::object client_;
  std::string answer_;
};

MethodFactory configure_class(OptionReader& reader, const Callbacks& callbacks, const std::string& name) {
  ClassOptions options(reader);
  callbacks.call([&](const py::object& host) {
    options.take_description(reader, host.attr("describe_class")(name).cast<std::string>());
    if (!options.is_timeout_given) return;
    if (!host.attr("can_stop_methods").cast<bool>())
      reader.refuse("timeout",
                    "with threads=1 a method runs in this process, where nothing can stop it; remove the "
                    "timeout, or allow more threads");
    host.attr("has_timeout") = true;
  });
  return [&callbacks, name, options](const MethodContext& context) {
    return make_client(context, std::make_unique<CallbackChannel>(callbacks, name, options),
                       options.knows_sources);
  };
}

void note_code(OptionReader& reader, const py::handle& digests) {
  for (const auto& [name, digest] : digests.cast<std::map<std::string, std::string>>())
    reader.program_text(name, digest);
}

class CallbackScenario final : public SteadyScenario {
 public:
  CallbackScenario(const Callbacks& callbacks, std::string name, Description description)
      : SteadyScenario(std::move(description)), callbacks_(callbacks), name_(std::move(name)) {
    description_.baseline =
        description_.status_quo
            ? read(0, {*description_.status_quo})[0][0].value
            : default_baseline(*this, space_filling_design(description_.problem, 64, RandomStream(0)));
  }

 private:
  [[nodiscard]] Readings read(int source, const std::vector<Point>& arms) const override {
    return callbacks_.call([&](const py::object& host) {
      const auto [values, sem] =
          host.attr("read")(name_, source, arms).cast<std::pair<std::vector<std::vector<double>>, double>>();
      Readings readings(arms.size());
      for (std::size_t arm = 0; arm < arms.size(); ++arm) {
        for (const double value : values.at(arm)) readings[arm].push_back({value, sem});
      }
      return readings;
    });
  }

  const Callbacks& callbacks_;
  std::string name_;
};

ScenarioRecipe configure_scenario(OptionReader& reader, const Callbacks& callbacks, const std::string& name) {
  const ProblemFile file = read_problem(parse_yaml(reader.text("problem", ""), "the problem", false));
  Scenario::Description description{.problem = file.problem,
                                    .metrics = file.problem.metrics(),
                                    .penalty = reader.optional_number("penalty", {0, 1e100}).value_or(kNaN),
                                    .optimum = reader.optional_number("optimum", kAnyNumber)};
  std::ranges::copy(file.extra_metrics, std::back_inserter(description.metrics));
  if (const std::string arm = reader.text("status_quo", ""); !arm.empty()) {
    description.status_quo = parse_json(arm).get<Point>();
    if (!file.problem.admits(*description.status_quo))
      reader.refuse("status_quo", "is no arm of the problem");
  } else if (file.problem.status_quo) {
    description.status_quo = file.problem.from_unit(Point(file.problem.dimensions(), 0.5));
  }
  callbacks.call([&](const py::object& host) {
    // As a default, the digest tells two scenarios apart only if both of their folders have one.
    reader.text("fingerprint", host.attr("values_digest")(name).cast<std::string>());
    note_code(reader, host.attr("scenario_code")(name));
  });
  const bool is_measured = std::isnan(description.penalty) || !description.status_quo;
  return {.build =
              [&callbacks, name, description](int /*world_seed*/, BuildCache& /*cache*/) {
                return std::make_shared<const CallbackScenario>(callbacks, name, description);
              },
          // Version 2 measures the penalty and the feasible baseline, which matter only under constraints.
          .version = is_measured && !file.problem.constraints.empty() ? 2 : 1,
          .budget = test_function_budget(file.problem.dimensions()),
          .simulators = file.problem.simulators,
          .online_cost = file.problem.online_cost};
}

}  // namespace

Extensions Callbacks::extensions_for(const Node& config) const {
  Extensions extensions;
  for (const std::string& name : host_.attr("scenario_names")().cast<Texts>()) {
    extensions.scenarios.push_back(
        {name, "", [this, name](OptionReader& reader) { return configure_scenario(reader, *this, name); }});
  }
  if (!host_.attr("loop_code").is_none()) {
    extensions.methods.push_back(
        {kLoopMethod, "", [this](OptionReader& reader) {
           call([&](const py::object& host) { note_code(reader, host.attr("loop_code")); });
           reader.flag("uses_simulators", true);
           return MethodFactory();
         }});
  }
  const Node* methods = config.find("methods");
  for (const Node& method : methods == nullptr ? std::vector<Node>() : methods->items) {
    const std::string name = method.find("name") == nullptr ? "" : method.find("name")->text;
    if (!names_a_class(name) || std::ranges::count(extensions.methods, name, &MethodEntry::name) > 0)
      continue;
    extensions.methods.push_back({name, kPythonClass, [this, name](OptionReader& reader) {
                                    return configure_class(reader, *this, name);
                                  }});
  }
  return extensions;
}

}  // namespace mtbo::python
