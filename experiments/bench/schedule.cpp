#include "experiments/bench/schedule.h"

#include <fmt/format.h>

#include "experiments/base/text.h"
#include "experiments/bench/arm_check.h"
#include "experiments/bench/laboratory.h"
#include "scenarios/measure.h"

namespace mtbo {
namespace {

MethodContext context_of(const RunInput& input) {
  RandomStream random = RandomStream(input.seed).child("method").child(input.entrant.method_seed);
  const int seed = input.entrant.method_seed == 0 ? input.seed : random.child("seed").below(1 << 30);
  return {input.scenario.description().problem, input.budget, random, seed, input.stop};
}

class OptimizationRun {
 public:
  OptimizationRun(const RunInput& input, RunLog& log)
      : input_(input),
        log_(log),
        problem_(input.scenario.description().problem),
        judge_(input.scenario),
        laboratory_(input.scenario, input.seed),
        method_(input.entrant.factory(context_of(input))) {}

  void run() {
    const Budget& budget = input_.budget;
    std::vector<Point> anchors = laboratory_.initial_design(Source::kOffline, budget.initial_offline);
    note(laboratory_.status_quo(), Source::kOnline);
    test(Source::kOnline, laboratory_.initial_design(Source::kOnline, budget.initial_online));
    test(Source::kOffline, anchors);
    anchors.resize(budget.anchors);
    score_round();
    while (round() <= budget.rounds) {
      std::vector<Point> candidates = ask(Source::kOffline, budget.candidates);
      if (!candidates.empty()) candidates.insert(candidates.end(), anchors.begin(), anchors.end());
      test(Source::kOffline, candidates);
      test(Source::kOnline, ask(Source::kOnline, budget.online_per_round));
      score_round();
    }
  }

 private:
  [[nodiscard]] int round() const { return static_cast<int>(log_.trace.size()); }

  Method& informed_method() {
    if (input_.stop.stop_requested()) throw std::runtime_error("the run was stopped");
    if (!untold_.empty()) method_->tell(untold_);
    untold_.clear();
    return *method_;
  }

  std::vector<Point> ask(Source source, int count) {
    if (count == 0) return {};
    std::vector<Point> arms = informed_method().ask({round(), source, count});
    check_arms(problem_, arms, count);
    return arms;
  }

  void test(Source source, const std::vector<Point>& arms) {
    (source == Source::kOnline ? num_online_ : num_offline_) += static_cast<double>(arms.size());
    note(laboratory_.run(source, round(), arms), source);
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
                          .num_online = num_online_,
                          .num_offline = num_offline_,
                          .best_tested = best_ ? best_->objective : kNaN,
                          .recommended = standing.objective,
                          .recommended_feasible = name ? std::optional(standing.feasible()) : std::nullopt,
                          .score = standing.score,
                          .diagnostics = recommendation.diagnostics});
  }

  const RunInput& input_;
  RunLog& log_;
  const Problem& problem_;
  Judge judge_;
  Laboratory laboratory_;
  std::unique_ptr<Method> method_;
  std::vector<Observation> untold_;
  std::map<std::string, Standing> tested_;
  std::optional<Standing> best_;
  double num_online_ = 0;
  double num_offline_ = 0;
};

}  // namespace

void run_schedule(const RunInput& input, RunLog& log) { OptimizationRun(input, log).run(); }

}  // namespace mtbo
