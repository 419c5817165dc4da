#include "experiments/bench/open_run.h"

#include <fmt/format.h>

#include "experiments/base/text.h"
#include "experiments/bench/arm_check.h"
#include "mtbo/errors.h"

namespace mtbo {

OpenRun::OpenRun(const RunInput& input, RunLog& log, bool knows_sources)
    : description_(input.scenario.description()),
      log_(log),
      judge_(input.scenario, input.best_score),
      laboratory_(input.scenario, input.seed, {input.budget.cost > 0, input.entrant.all_offline_metrics}),
      account_(description_.problem, input.entrant.uses_simulators),
      is_design_shared_(input.budget.shared_design) {
  const Budget& budget = input.budget;
  note(laboratory_.status_quo(), kOnlineSource);
  if (budget.tests > 0) return;
  anchors_ = design(Source::kOffline, budget.initial_offline);
  test(kOnlineSource, design(Source::kOnline, budget.initial_online));
  for (int simulator = 0; simulator < std::ssize(description_.problem.simulators); ++simulator) {
    if (simulator == 0 || knows_sources) {
      test(SourceId(Source::kOffline, simulator), anchors_);
    } else if (!anchors_.empty()) {
      laboratory_.skip_trial();
    }
  }
  anchors_.resize(std::min<std::size_t>(budget.anchors, anchors_.size()));
}

std::vector<Point> OpenRun::design(Source source, int count) const {
  return laboratory_.initial_design(is_design_shared_ ? Source::kOffline : source, count);
}

void OpenRun::check(const std::vector<Point>& arms, int count) const {
  check_arms(description_, arms, count);
}

void OpenRun::test(SourceId source, const std::vector<Point>& arms) {
  const Trial trial = laboratory_.run(source, round(), arms);
  if (trial.arm_names.empty()) return;
  account_.charge(source.number(), static_cast<double>(trial.arm_names.size()));
  note(trial, source);
}

void OpenRun::note(const Trial& trial, SourceId source) {
  std::ranges::copy(trial.observations, std::back_inserter(log_.observations));
  std::ranges::copy(trial.true_values, std::back_inserter(log_.true_values));
  for (std::size_t arm = 0; source.is_online() && arm < trial.arm_names.size(); ++arm) {
    const Standing standing = judge_(trial.readings[arm]);
    tested_[trial.arm_names[arm]] = standing;
    if (standing.feasible() && (!best_ || standing.improvement > best_->improvement)) best_ = standing;
  }
}

TracePoint OpenRun::score(const Recommendation& recommendation) const {
  const std::optional<std::string> name =
      recommendation.arm_name ? recommendation.arm_name : description_.problem.status_quo;
  if (name && !tested_.contains(*name))
    throw InputError(fmt::format("the recommended arm {} was not tested online", excerpt(*name)));
  const Standing standing = name ? tested_.at(*name) : Standing{.objective = kNaN};
  return {.round = round(),
          .num_online = account_.count(0),
          .num_offline = account_.num_results() - account_.count(0),
          .best_tested = best_ ? best_->objective : kNaN,
          .recommended = standing.objective,
          .recommended_feasible = name ? std::optional(standing.feasible()) : std::nullopt,
          .score = standing.score,
          .diagnostics = recommendation.diagnostics,
          .recommended_arm = name.value_or("")};
}

}  // namespace mtbo
