// One method against one scenario: the schedule, the budget and the scoring.

#include <fmt/format.h>

#include <cmath>

#include "engine/numerics/statistics.h"
#include "experiments/base/text.h"
#include "experiments/bench/arm_check.h"
#include "experiments/bench/laboratory.h"
#include "experiments/data/problem_file.h"
#include "experiments/study/kind.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

MethodContext context_of(const RunInput& input) {
  RandomStream random = RandomStream(input.seed).child("method").child(input.entrant.method_seed);
  const int seed = input.entrant.method_seed == 0 ? input.seed : random.child("seed").below(1 << 30);
  return {input.scenario.description().problem, input.budget, random, seed};
}

class OptimizationRun {
 public:
  OptimizationRun(const RunInput& input, RunOutput& output)
      : input_(input),
        output_(output),
        problem_(input.scenario.description().problem),
        laboratory_(input.scenario, input.seed),
        method_(input.entrant.factory(context_of(input))) {
    for (const Parameter& parameter : problem_.parameters)
      output.tables["observations"].columns.push_back(parameter.name);
  }

  void run() {
    const Budget& budget = input_.budget;
    std::vector<Point> anchors = laboratory_.initial_design(Source::kOffline, budget.initial_offline);
    note(laboratory_.status_quo(), Source::kOnline);
    test(Source::kOnline, laboratory_.initial_design(Source::kOnline, budget.initial_online));
    test(Source::kOffline, anchors);
    anchors.resize(budget.anchors);
    score_round();
    for (output_.round = 1; output_.round <= budget.rounds; ++output_.round) {
      std::vector<Point> candidates = ask(Source::kOffline, budget.candidates);
      if (!candidates.empty()) candidates.insert(candidates.end(), anchors.begin(), anchors.end());
      test(Source::kOffline, candidates);
      test(Source::kOnline, ask(Source::kOnline, budget.online_per_round));
      score_round();
    }
  }

 private:
  Method& informed_method() {
    if (!untold_.empty()) method_->tell(untold_);
    untold_.clear();
    return *method_;
  }

  std::vector<Point> ask(Source source, int count) {
    if (count == 0) return {};
    std::vector<Point> arms = informed_method().ask({output_.round, source, count});
    check_arms(problem_, arms, count);
    return arms;
  }

  void test(Source source, const std::vector<Point>& arms) {
    (source == Source::kOnline ? num_online_ : num_offline_) += arms.size();
    note(laboratory_.run(source, output_.round, arms), source);
  }

  void note(const Trial& trial, Source source) {
    for (std::size_t i = 0; i < trial.observations.size(); ++i) {
      const Observation& seen = trial.observations[i];
      std::vector<Field> row{seen.arm_name, name_of(source), seen.trial_index,    seen.metric_name,
                             seen.mean,     seen.sem,        trial.true_values[i]};
      row.insert(row.end(), seen.parameters.begin(), seen.parameters.end());
      output_.tables["observations"].add(row);
      untold_.push_back(seen);
    }
    for (std::size_t arm = 0; source == Source::kOnline && arm < trial.arm_names.size(); ++arm) {
      const Standing standing = judge(input_.scenario, trial.readings[arm]);
      tested_[trial.arm_names[arm]] = standing;
      if (standing.feasible() && (!best_ || standing.improvement > best_->improvement)) best_ = standing;
    }
  }

  void score_round() {
    const Recommendation recommendation = informed_method().recommend();
    const std::optional<std::string> name =
        recommendation.arm_name ? recommendation.arm_name : problem_.status_quo;
    if (name && !tested_.contains(*name)) {
      throw std::runtime_error(fmt::format("the recommended arm {} was not tested online", excerpt(*name)));
    }
    const Standing standing = name ? tested_[*name] : Standing{.objective = kNaN};
    output_.tables["trace"].add({output_.round, num_online_, num_offline_, best_ ? best_->objective : kNaN,
                                 standing.objective, name ? static_cast<double>(standing.feasible()) : kNaN,
                                 standing.score});
    for (const NamedValue& diagnostic : recommendation.diagnostics) {
      output_.tables["diagnostics"].add({output_.round, diagnostic.name, diagnostic.value});
    }
  }

  const RunInput& input_;
  RunOutput& output_;
  const Problem& problem_;
  Laboratory laboratory_;
  std::unique_ptr<Method> method_;
  std::vector<Observation> untold_;
  std::map<std::string, Standing> tested_;
  std::optional<Standing> best_;
  std::size_t num_online_ = 0;
  std::size_t num_offline_ = 0;
};

}  // namespace

StudyRecipe configure_optimization(MapReader& /*reader*/, const Budget& budget) {
  const int arms = budget.initial_online + budget.initial_offline +
                   budget.rounds * (budget.candidates + budget.anchors + budget.online_per_round);
  const double seconds_to_search = 1e-4 * budget.candidates * (1 + arms / 40.0);
  return {.run = [](const RunInput& input, RunOutput& output) { OptimizationRun(input, output).run(); },
          .arms_evaluated = static_cast<double>(arms),
          .model_seconds = 2.5 * ((2 * budget.rounds + 1) * seconds_to_fit(arms * 4 / 5) +
                                  budget.rounds * seconds_to_search)};
}

}  // namespace mtbo
