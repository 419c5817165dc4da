#include "experiments/bench/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/base/text.h"
#include "experiments/bench/account.h"
#include "experiments/bench/arm_check.h"
#include "experiments/bench/budget.h"
#include "experiments/bench/laboratory.h"
#include "mtbo/errors.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

MethodContext context_of(const RunInput& input) {
  const Scenario::Description& description = input.scenario.description();
  const Problem& problem = description.problem;
  RandomStream random = RandomStream(input.seed).child("method").child(input.entrant.method_seed);
  const int seed = input.entrant.method_seed == 0 ? input.seed : random.child("seed").below(1 << 30);
  Budget budget = input.budget;
  if (budget.cost > 0) {
    // For a method that plans for its last round: those that the pattern can pay for.
    const double left = budget.cost - initial_cost(budget, problem) - problem.online_cost;
    const double each = budget.online_per_round * problem.online_cost +
                        (problem.simulators.empty() ? 0 : budget.candidates * problem.simulators[0].cost);
    budget.rounds = static_cast<int>(std::floor(left / each + 1e-9)) + 1;
    budget.anchors = 0;
  }
  return {problem, budget, random, seed, input.stop, description.penalty, description.pool};
}

class OptimizationRun {
 public:
  OptimizationRun(const RunInput& input, RunLog& log)
      : input_(input),
        budget_(input.budget),
        log_(log),
        problem_(input.scenario.description().problem),
        judge_(input.scenario),
        laboratory_(input.scenario, input.seed, {budget_.cost > 0, input.entrant.all_offline_metrics}),
        account_(problem_),
        method_(input.entrant.factory(context_of(input))) {}

  void run() {
    std::vector<Point> anchors = laboratory_.initial_design(Source::kOffline, budget_.initial_offline);
    note(laboratory_.status_quo(), Source::kOnline);
    test(Source::kOnline,
         laboratory_.initial_design(budget_.shared_design ? Source::kOffline : Source::kOnline,
                                    budget_.initial_online));
    for (int simulator = 0; simulator < std::ssize(problem_.simulators); ++simulator)
      test(Source::kOffline, anchors, simulator);
    anchors.resize(std::min<std::size_t>(budget_.anchors, anchors.size()));
    score_round();
    while (budget_.cost > 0 && spend()) score_round();
    while (budget_.cost == 0 && round() <= budget_.rounds) {
      std::vector<Point> candidates = ask(Source::kOffline, budget_.candidates);
      if (!candidates.empty()) candidates.insert(candidates.end(), anchors.begin(), anchors.end());
      test(Source::kOffline, candidates);
      test(Source::kOnline, ask(Source::kOnline, budget_.online_per_round));
      score_round();
    }
  }

 private:
  [[nodiscard]] int round() const { return static_cast<int>(log_.trace.size()); }

  Method& informed_method() {
    if (input_.stop.stop_requested()) throw std::runtime_error("the run was stopped");
    if (!method_->knows_sources())
      std::erase_if(untold_, [](const Observation& row) { return row.simulator > 0; });
    if (!untold_.empty()) method_->tell(untold_);
    untold_.clear();
    return *method_;
  }

  // One round of the cost schedule; false if nothing was run in it.
  bool spend() {
    const int sources = static_cast<int>(problem_.simulators.size()) + 1;
    bool can_pay = false;
    for (int source = 0; source < sources; ++source)
      can_pay |= account_.affordable(source, 1, budget_.cost) > 0;
    if (!can_pay) return false;
    const double before = account_.num_results();
    if (const auto choices =
            informed_method().choose({round(), budget_.batch, budget_.cost - account_.spent()})) {
      run_choices(*choices);
    } else if (const int tests = account_.affordable(0, budget_.online_per_round, budget_.cost); tests > 0) {
      // The round's tests come first in the account, since only they can be recommended.
      Account planned = account_;
      planned.charge(0, tests);
      test(Source::kOffline,
           ask(Source::kOffline, sources > 1 ? planned.affordable(1, budget_.candidates, budget_.cost) : 0));
      test(Source::kOnline, ask(Source::kOnline, tests));
    }
    return account_.num_results() > before;
  }

  // In the method's order; what the money no longer covers is dropped.
  void run_choices(const std::vector<Choice>& choices) {
    std::vector<Point> all;
    std::map<int, std::vector<Point>> by_source;
    Account planned = account_;
    for (const Choice& choice : choices) {
      all.push_back(choice.arm);
      if (choice.source == Source::kOffline &&
          (choice.simulator < 0 || choice.simulator >= std::ssize(problem_.simulators)))
        throw InputError(fmt::format("there is no simulator number {}", choice.simulator));
      const int source = Account::number_of(choice.source, choice.simulator);
      if (planned.affordable(source, 1, budget_.cost) == 0) continue;
      planned.charge(source, 1);
      by_source[source].push_back(choice.arm);
    }
    check(all, budget_.batch);
    for (const auto& [source, arms] : by_source)
      test(source == 0 ? Source::kOnline : Source::kOffline, arms, std::max(source - 1, 0));
  }

  // A pool's own arms may keep to a mixture only within rounding.
  void check(const std::vector<Point>& arms, int count) const {
    check_arms(input_.scenario.description().pool.empty() ? problem_ : box_of(problem_), arms, count);
  }

  std::vector<Point> ask(Source source, int count) {
    if (count == 0 || (source == Source::kOffline && problem_.simulators.empty())) return {};
    std::vector<Point> arms = informed_method().ask({round(), source, count});
    check(arms, count);
    return arms;
  }

  void test(Source source, const std::vector<Point>& arms, int simulator = 0) {
    const Trial trial = laboratory_.run(source, round(), arms, simulator);
    if (trial.arm_names.empty()) return;
    account_.charge(Account::number_of(source, simulator), static_cast<double>(trial.arm_names.size()));
    note(trial, source);
  }

  void note(const Trial& trial, Source source) {
    std::ranges::copy(trial.observations, std::back_inserter(untold_));
    std::ranges::copy(trial.observations, std::back_inserter(log_.observations));
    std::ranges::copy(trial.true_values, std::back_inserter(log_.true_values));
    for (std::size_t arm = 0; source == Source::kOnline && arm < trial.arm_names.size(); ++arm) {
      const Standing standing = judge_(trial.readings[arm]);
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
    log_.trace.push_back({.round = round(),
                          .num_online = account_.count(0),
                          .num_offline = account_.num_results() - account_.count(0),
                          .best_tested = best_ ? best_->objective : kNaN,
                          .recommended = standing.objective,
                          .recommended_feasible = name ? std::optional(standing.feasible()) : std::nullopt,
                          .score = standing.score,
                          .diagnostics = recommendation.diagnostics});
  }

  const RunInput& input_;
  const Budget& budget_;
  RunLog& log_;
  const Problem& problem_;
  Judge judge_;
  Laboratory laboratory_;
  Account account_;
  std::unique_ptr<Method> method_;
  std::vector<Observation> untold_;
  std::map<std::string, Standing> tested_;
  std::optional<Standing> best_;
};

}  // namespace

void run_schedule(const RunInput& input, RunLog& log) { OptimizationRun(input, log).run(); }

}  // namespace mtbo
