#include "experiments/bench/open_run.h"

#include <fmt/format.h>

#include "experiments/base/text.h"
#include "experiments/bench/arm_check.h"
#include "mtbo/errors.h"

namespace mtbo {

OpenRun::OpenRun(const RunInput& input, RunLog& log, bool knows_sources)
    : scenario_(input.scenario),
      description_(input.scenario.description()),
      log_(log),
      judge_(input.scenario, input.best_score),
      laboratory_(input.scenario, input.seed,
                  {input.budget.cost > 0, input.entrant.all_offline_metrics, input.budget.scrambled_design}),
      account_(description_.problem, input.entrant.uses_simulators),
      budget_(input.budget),
      region_(static_cast<int>(description_.problem.objectives().size())) {
  const Budget& budget = input.budget;
  note(laboratory_.status_quo(), kOnlineSource);
  if (budget.tests > 0) return;
  anchors_ = design(Source::kOffline, budget.initial_offline);
  if (budget.days == 0) test(kOnlineSource, design(Source::kOnline, budget.initial_online));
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
  return laboratory_.initial_design(budget_.shared_design ? Source::kOffline : source, count);
}

void OpenRun::check(const std::vector<Point>& arms, int count) const {
  check_arms(description_, arms, count);
}

void OpenRun::test(SourceId source, const std::vector<Point>& arms) {
  const Trial trial =
      budget_.days > 0 && source.is_online()
          ? laboratory_.run_for_days(arms, std::min(budget_.days_per_round, budget_.days - laboratory_.day()))
          : laboratory_.run(source, round(), arms);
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

    if (trial.ages.empty()) continue;
    const int today = laboratory_.day();
    const RunLog::Spell spell{trial.arm_names[arm], today - trial.ages[arm], today, standing.objective,
                              standing.score};
    const auto earlier = std::ranges::find_if(log_.spells, [&](const RunLog::Spell& other) {
      return other.from_day == spell.from_day && other.arm_name == spell.arm_name;
    });
    (earlier == log_.spells.end() ? log_.spells.emplace_back() : *earlier) = spell;
  }
  if (source.is_online() && description_.problem.has_several_objectives()) note_outcomes(trial);
}

void OpenRun::note_outcomes(const Trial& trial) {
  for (std::size_t arm = 0; arm < trial.arm_names.size(); ++arm) {
    const auto [values, is_new] = log_.long_run_values.try_emplace(trial.arm_names[arm]);
    if (!is_new) continue;
    for (const std::string& metric : description_.problem.metrics())
      values->second.push_back({metric, trial.readings[arm][metric_index(scenario_, metric)].value});
    const Standing& standing = tested_.at(trial.arm_names[arm]);
    if (standing.feasible()) region_.cover(feasible_outcomes_.emplace_back(standing.outcome));
  }
  std::vector<Point> best;
  for (const int index : choose_shortlist(feasible_outcomes_, budget_.shortlist))
    best.push_back(feasible_outcomes_[index]);
  best_shortlist_ = std::max(best_shortlist_, hypervolume(best));
}

const Standing& OpenRun::standing_of_tested(const std::string& name) const {
  if (!tested_.contains(name))
    throw InputError(fmt::format("the recommended arm {} was not tested online", excerpt(name)));
  return tested_.at(name);
}

void OpenRun::score_arm(const Recommendation& recommendation, TracePoint& point) const {
  if (!recommendation.arm_names.empty())
    throw InputError("a problem with one objective needs one recommended arm, and not a shortlist");
  point.best_tested = best_ ? best_->objective : kNaN;
  const std::optional<std::string> name =
      recommendation.arm_name ? recommendation.arm_name : description_.problem.status_quo;
  if (!name) return;
  const Standing& standing = standing_of_tested(*name);
  point.recommended = standing.objective;
  point.recommended_feasible = standing.feasible();
  point.score = standing.score;
  point.recommended_arm = *name;
}

void OpenRun::score_shortlist(const Recommendation& recommendation, TracePoint& point) const {
  if (recommendation.arm_name)
    throw InputError("a problem with several objectives needs a shortlist of arms, and not one name");
  const Texts& names = point.shortlist = recommendation.arm_names;
  if (std::ssize(names) > budget_.shortlist) {
    throw InputError(fmt::format("the shortlist has {} arms, but the budget's shortlist allows {}",
                                 names.size(), budget_.shortlist));
  }
  std::vector<Point> all;
  std::vector<Point> feasible;
  for (const std::string& name : names) {
    if (std::ranges::count(names, name) > 1)
      throw InputError(fmt::format("the shortlist names {} twice", excerpt(name)));
    const Standing& standing = standing_of_tested(name);
    all.push_back(standing.outcome);
    if (standing.feasible()) feasible.push_back(standing.outcome);
  }
  point.best_tested = region_.covered();
  point.recommended = hypervolume(all);
  point.score = hypervolume(feasible);
  point.best_shortlist = std::max(best_shortlist_, point.score);
  point.recommended_arm = joined(names, " ");
  if (names.empty()) return;
  point.recommended_feasible = feasible.size() == names.size();
  point.harmful = static_cast<double>(names.size() - feasible.size()) / static_cast<double>(names.size());
}

TracePoint OpenRun::score(const Recommendation& recommendation) const {
  TracePoint point{.round = round(),
                   .num_online = account_.count(0),
                   .num_offline = account_.num_results() - account_.count(0),
                   .diagnostics = recommendation.diagnostics,
                   .day = budget_.days > 0 ? laboratory_.day() : kNaN};
  if (description_.problem.has_several_objectives()) {
    score_shortlist(recommendation, point);
  } else {
    score_arm(recommendation, point);
  }
  return point;
}

}  // namespace mtbo
