#include "experiments/bench/schedule.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/bench/budget.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

MethodContext context_of(const RunInput& input, bool knows_sources) {
  const Scenario::Description& description = input.scenario.description();
  const Problem& problem = description.problem;
  RandomStream random = RandomStream(input.seed).child("method").child(input.entrant.method_seed);
  const int seed = input.entrant.method_seed == 0 ? input.seed : random.child("seed").below(1 << 30);
  Budget budget = input.budget;
  if (budget.cost > 0) {
    // A method may plan for its last round, so it is told how many rounds the budget's pattern can pay for.
    Problem charged = problem;
    charged.simulators.resize(input.entrant.uses_simulators && !problem.simulators.empty() ? 1 : 0);
    const double left =
        budget.cost - initial_cost(budget, knows_sources ? problem : charged) - problem.online_cost;
    budget.rounds = static_cast<int>(std::floor(left / round_cost(budget, charged) + 1e-9)) + 1;
    budget.anchors = 0;
  }
  return {problem,
          budget,
          random,
          seed,
          input.stop,
          description.penalty,
          description.pool,
          [messages = input.messages](const std::string& text) {
            if (messages != nullptr) *messages += text;
          },
          description.penalty_weights};
}

// A method is told how many rounds its budget pays for, which depends on whether it uses every simulator.
// Only the method can say so. It is first made as if it did, and is made again if it does not.
std::unique_ptr<Method> make_method(const RunInput& input) {
  const MethodContext context = context_of(input, input.entrant.uses_simulators);
  std::unique_ptr<Method> method = input.entrant.factory(context);
  const MethodContext unaware = context_of(input, false);
  if (method->knows_sources() || unaware.budget.rounds == context.budget.rounds) return method;
  method.reset();
  return input.entrant.factory(unaware);
}

class OptimizationRun {
 public:
  OptimizationRun(const RunInput& input, RunLog& log)
      : input_(input),
        budget_(input.budget),
        log_(log),
        problem_(input.scenario.description().problem),
        method_(make_method(input)),
        run_(input, log, method_->knows_sources()),
        num_simulators_(input.entrant.uses_simulators ? static_cast<int>(problem_.simulators.size()) : 0) {}

  void run() {
    if (budget_.tests > 0 || budget_.days > 0) {
      // There are no results to recommend from yet.
      log_.trace.push_back(run_.score({}));
      while (round() <= budget_.rounds) run_planned_round();
      return;
    }
    const std::vector<Point>& anchors = run_.anchors();
    score_round();
    while (budget_.cost > 0 && spend()) score_round();
    while (budget_.cost == 0 && round() <= budget_.rounds) {
      std::vector<Point> candidates = ask(Source::kOffline, budget_.candidates);
      if (!candidates.empty()) candidates.insert(candidates.end(), anchors.begin(), anchors.end());
      run_.test(kFirstSimulator, candidates);
      run_.test(kOnlineSource, ask(Source::kOnline, budget_.online_per_round));
      score_round();
    }
  }

 private:
  [[nodiscard]] int round() const { return run_.round(); }

  Method& informed_method() {
    if (input_.stop.stop_requested()) throw std::runtime_error("the run was stopped");
    std::vector<Observation> untold(log_.observations.begin() + num_told_, log_.observations.end());
    num_told_ = std::ssize(log_.observations);
    std::erase_if(untold, [&](const Observation& row) {
      return row.source == Source::kOffline &&
             (num_simulators_ == 0 || (row.simulator > 0 && !method_->knows_sources()));
    });
    if (!untold.empty()) method_->tell(untold);
    return *method_;
  }

  [[nodiscard]] Remainder remainder() const {
    const double simulated = account_.num_results() - account_.count(0);
    if (budget_.days > 0) {
      return {round(), budget_.rounds - round() + 1, budget_.slots,
              num_simulators_ == 0
                  ? 0
                  : budget_.candidates - static_cast<int>(simulated - log_.trace.back().num_offline)};
    }
    return {round(), budget_.rounds - round() + 1, budget_.tests - static_cast<int>(account_.count(0)),
            num_simulators_ == 0 ? 0 : budget_.simulations - static_cast<int>(simulated)};
  }

  void run_planned_round() {
    const Remainder left = remainder();
    const std::optional<RoundPlan> own = informed_method().plan(left);
    // A calendar has already simulated its initial design.
    const RoundPlan plan =
        own.value_or(budget_.days > 0 ? RoundPlan{{round() > 1 ? left.simulations : 0}, left.tests}
                                      : RoundPlan{{equal_share(left.simulations, left.rounds)},
                                                  equal_share(left.tests, left.rounds)});
    const auto arms_for = [&](Source source, int wanted, int most) {
      if (wanted < 0) throw InputError(fmt::format("the plan of a round asks for {} arms", wanted));
      const int count = std::min(wanted, most);
      return own || round() > 1 ? ask(source, count) : run_.design(source, count);
    };
    for (const int count : plan.simulations)
      run_.test(kFirstSimulator, arms_for(Source::kOffline, count, remainder().simulations));
    run_.test(kOnlineSource, arms_for(Source::kOnline, plan.tests, left.tests));
    if (account_.count(0) > 0) return score_round();
    log_.trace.push_back(run_.score({}));
  }

  // Runs one round of the cost schedule, and returns false if nothing was run.
  bool spend() {
    const int sources = num_simulators_ + 1;
    bool can_pay = false;
    for (int source = 0; source < sources; ++source)
      can_pay |= account_.affordable(source, 1, budget_.cost) > 0;
    if (!can_pay) return false;
    const double before = account_.num_results();
    if (const auto choices =
            informed_method().choose({round(), budget_.batch, budget_.cost - account_.spent()})) {
      run_choices(*choices);
    } else if (const int tests = account_.affordable(0, budget_.online_per_round, budget_.cost); tests > 0) {
      // The budget for the round's online tests is set aside first, since only tested arms can be
      // recommended.
      Account planned = account_;
      planned.charge(0, tests);
      run_.test(
          kFirstSimulator,
          ask(Source::kOffline, sources > 1 ? planned.affordable(1, budget_.candidates, budget_.cost) : 0));
      run_.test(kOnlineSource, ask(Source::kOnline, tests));
    }
    return account_.num_results() > before;
  }

  // Choices are paid for in the method's order, and any that the budget no longer covers is dropped.
  void run_choices(const std::vector<Choice>& choices) {
    std::vector<Point> all;
    std::map<int, std::vector<Point>> by_source;
    Account planned = account_;
    for (const Choice& choice : choices) {
      all.push_back(choice.arm);
      if (choice.source == Source::kOffline && (choice.simulator < 0 || choice.simulator >= num_simulators_))
        throw InputError(fmt::format("there is no simulator number {}", choice.simulator));
      const int source = SourceId::of(choice).number();
      if (planned.affordable(source, 1, budget_.cost) == 0) continue;
      planned.charge(source, 1);
      by_source[source].push_back(choice.arm);
    }
    run_.check(all, budget_.batch);
    for (const auto& [source, arms] : by_source) run_.test(SourceId(source), arms);
  }

  std::vector<Point> ask(Source source, int count) {
    if (count == 0 || (source == Source::kOffline && num_simulators_ == 0)) return {};
    const bool fills_slots = budget_.days > 0 && source == Source::kOnline;
    std::vector<Point> arms = informed_method().ask(
        {round(), source, count, fills_slots ? run_.running() : std::vector<RunningArm>()});
    if (fills_slots && std::ssize(arms) > count)
      throw InputError(fmt::format("too many arms: {} for {} slots", arms.size(), count));
    run_.check(arms, count);
    return arms;
  }

  void score_round() {
    log_.trace.push_back(run_.score(informed_method().recommend()));
    if (input_.watch) input_.watch(log_.trace.back().round, *method_);
  }

  const RunInput& input_;
  const Budget& budget_;
  RunLog& log_;
  const Problem& problem_;
  std::unique_ptr<Method> method_;
  OpenRun run_;
  const Account& account_ = run_.account();
  /// This counts the simulators that the method may run.
  int num_simulators_;
  std::ptrdiff_t num_told_ = 0;
};

}  // namespace

void run_schedule(const RunInput& input, RunLog& log) { OptimizationRun(input, log).run(); }

}  // namespace mtbo
