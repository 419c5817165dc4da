// This file turns the host's classes into methods, and its functions into scenarios.
#include "engine/problem/design.h"
#include "experiments/bench/client_method.h"
#include "experiments/bench/external_method.h"
#include "experiments/bench/problem_format.h"
#include "experiments/embedding/study_state.h"
#include "experiments/study/loop_run.h"
#include "mtbo/errors.h"
#include "scenarios/baseline.h"
#include "scenarios/function_scenario.h"
#include "scenarios/steady_scenario.h"

namespace mtbo::embedding {
namespace {

// This channel leads to the client that a child process would run, but in this process.
class HostChannel final : public Channel {
 public:
  explicit HostChannel(Client client) : client_(std::move(client)) {}

  void send(std::string_view line) override { answer_ = client_(line); }
  std::string read_line() override { return answer_; }
  [[noreturn]] void fail(const std::string& cause) override { throw InputError("the method " + cause); }

 private:
  Client client_;
  std::string answer_;
};

MethodFactory configure_class(OptionReader& reader, const Host& host, const std::string& name) {
  ClassOptions options(reader);
  options.take_description(reader, host.describe_class(name));
  if (options.is_timeout_given && !host.enable_timeouts())
    reader.refuse("timeout",
                  "with threads=1 a method runs in this process, where nothing can stop it; remove the "
                  "timeout, or allow more threads");
  return [&host, name, options](const MethodContext& context) {
    return make_client(
        context, std::make_unique<HostChannel>(host.open_client(name, options.keywords, options.timeout)),
        options.skills);
  };
}

void note_code(OptionReader& reader, const CodeDigests& digests) {
  for (const auto& [name, digest] : digests) reader.program_text(name, digest);
}

class HostScenario final : public SteadyScenario {
 public:
  HostScenario(const Host& host, std::string name, Description description)
      : SteadyScenario(std::move(description)), host_(host), name_(std::move(name)) {
    description_.baseline =
        description_.status_quo
            ? read(0, {*description_.status_quo})[0][0].value
            : default_baseline(*this, space_filling_design(description_.problem, 64, RandomStream(0)));
  }

 private:
  [[nodiscard]] Readings read(int source, const std::vector<Point>& arms) const override {
    const auto [values, sem] = host_.read(name_, source, arms);
    Readings readings(arms.size());
    for (std::size_t arm = 0; arm < arms.size(); ++arm) {
      for (const double value : values.at(arm)) readings[arm].push_back({value, sem});
    }
    return readings;
  }

  const Host& host_;
  std::string name_;
};

ScenarioRecipe configure_scenario(OptionReader& reader, const Host& host, const std::string& name) {
  const ProblemFile file = read_problem(parse_yaml(reader.text("problem", ""), "the problem", false));
  Scenario::Description description{.problem = file.problem,
                                    .metrics = file.problem.metrics(),
                                    .penalty = reader.optional_number("penalty", {0, 1e100}).value_or(kNaN),
                                    .optimum = reader.optional_number("optimum", kAnyNumber)};
  if (description.optimum && file.problem.has_several_objectives())
    reader.refuse("optimum", "is of one objective; with several, the study searches for the best shortlist");
  std::ranges::copy(file.extra_metrics, std::back_inserter(description.metrics));
  if (const std::string arm = reader.text("status_quo", ""); !arm.empty()) {
    description.status_quo = parse_json(arm).get<Point>();
    if (!file.problem.admits(*description.status_quo))
      reader.refuse("status_quo", "is no arm of the problem");
  } else if (file.problem.status_quo) {
    description.status_quo = file.problem.from_unit(Point(file.problem.dimensions(), 0.5));
  }
  // The digest is a default, so it tells two scenarios apart only if both of their folders have one.
  reader.text("fingerprint", host.values_digest(name));
  note_code(reader, host.scenario_code(name));
  const bool is_measured = std::isnan(description.penalty) || !description.status_quo;
  return {.build =
              [&host, name, description](int /*world_seed*/, BuildCache& /*cache*/) {
                return std::make_shared<const HostScenario>(host, name, description);
              },
          // Version 2 measures the penalty and the feasible baseline, which matter only under constraints.
          .version = is_measured && !file.problem.constraints.empty() ? 2 : 1,
          .budget = test_function_budget(file.problem.dimensions()),
          .simulators = file.problem.simulators,
          .online_cost = file.problem.online_cost};
}

}  // namespace

Extensions extensions_of(const Host& host) {
  Extensions extensions{.configure_class = [&host](OptionReader& reader, const std::string& name) {
    return configure_class(reader, host, name);
  }};
  for (const std::string& name : host.scenario_names()) {
    extensions.scenarios.push_back(
        {name, "", [&host, name](OptionReader& reader) { return configure_scenario(reader, host, name); }});
  }
  if (const std::optional<CodeDigests> code = host.loop_code()) {
    extensions.methods.push_back({kLoopMethod, "", [code](OptionReader& reader) {
                                    note_code(reader, *code);
                                    reader.flag("uses_simulators", true);
                                    return MethodFactory();
                                  }});
    extensions.methods.back().takes_several_objectives = true;
  }
  return extensions;
}

}  // namespace mtbo::embedding
