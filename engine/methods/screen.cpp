// This method does what teams do by hand: it optimizes a cheap source, and then tests its best arms online.
#include <cmath>
#include <deque>
#include <utility>

#include "engine/methods/method_table.h"
#include "engine/methods/simulator_learner.h"

namespace mtbo {
namespace {

// With fewer arms than this, a correlation says too little to judge a simulator by.
constexpr std::size_t kLeastArmsToJudge = 5;

// A GP of fewer simulated arms than this cannot predict the online arms, so the simulator runs those itself.
constexpr int kLeastArmsToPredict = 10;

constexpr int kLargestBatch = 50;

struct ScreenOptions {
  Recipe recipe;
  /// The simulator gets this share of the budget that is left after the initial design.
  double share;
  /// A simulator is useful if its predictions correlate at least this much with the online results.
  double least_correlation;
};

class Screening final : public Learner {
 public:
  Screening(const MethodContext& context, const ScreenOptions& options)
      : Learner(context, options.recipe),
        options_(options),
        simulated_(context.problem.simulators.size(), {context, options.recipe}) {}

  [[nodiscard]] bool knows_sources() const override { return true; }

  void tell(const std::vector<Observation>& observations) override {
    for (const Observation& seen : observations) {
      if (seen.source == Source::kOnline) {
        Learner::tell({seen});
      } else {
        simulated_[seen.simulator].tell_simulated(seen);
      }
    }
  }

  std::vector<Point> ask(const Request& request) override {
    const std::optional<int> simulator = useful_simulator();
    if (request.source == Source::kOffline)
      return simulator == 0 ? simulated_[0].ask({request.round, Source::kOnline, request.count})
                            : std::vector<Point>();
    std::vector<Point> arms =
        simulator ? simulated_[*simulator].best_untested(evidence(), request.count) : std::vector<Point>();
    return arms.empty() ? Learner::ask(request) : arms;
  }

  std::optional<std::vector<Choice>> choose(const Offer& offer) override {
    const Problem& problem = evidence().problem();
    if (!online_budget_ && can_judge()) {
      const double tests = std::ceil((1 - options_.share) * offer.remaining / problem.online_cost - 1e-9);
      online_budget_ = problem.online_cost * std::max(1.0, tests);
    }
    if (const std::optional<Choice> pair = missing_pair(offer)) return std::vector{*pair};
    const std::optional<int> simulator = useful_simulator();
    const double cost = simulator ? problem.simulators[*simulator].cost : kInfinity;
    const auto affordable = static_cast<int>(
        std::clamp((offer.remaining - online_budget_.value_or(offer.remaining)) / cost + 1e-9, 0.0, 1e6));
    if (queue_.empty() && affordable > 0 && !is_exhausted_) {
      // Batches grow with the data, since each needs a fit. They stop growing, since each arm slows the
      // next's search.
      SimulatorLearner& learner = simulated_[*simulator];
      const int count =
          std::min(affordable, std::max(offer.count, std::min(kLargestBatch, learner.num_simulated() / 8)));
      std::ranges::copy(learner.ask({offer.round, Source::kOnline, count}), std::back_inserter(queue_));
      is_exhausted_ = queue_.empty();
    }
    std::vector<Choice> choices;
    for (; !queue_.empty() && std::ssize(choices) < offer.count; queue_.pop_front())
      choices.push_back({queue_.front(), Source::kOffline, *simulator});
    if (!choices.empty()) return choices;
    for (const Point& arm : ask({offer.round, Source::kOnline, offer.count})) choices.push_back({arm});
    return choices;
  }

 private:
  [[nodiscard]] bool can_judge() const {
    return has_judged_ || evidence().tested().points.size() >= kLeastArmsToJudge;
  }

  // Returns a tested arm that a little-known simulator should run before it is judged.
  [[nodiscard]] std::optional<Choice> missing_pair(const Offer& offer) const {
    if (has_judged_ || !online_budget_) return std::nullopt;
    const Arms tested = evidence().tested();
    for (int s = 0; s < std::ssize(simulated_); ++s) {
      if (simulated_[s].num_simulated() >= kLeastArmsToPredict ||
          evidence().problem().simulators[s].cost > offer.remaining - *online_budget_)
        continue;
      const std::set<Point> simulated = simulated_[s].evidence().started(kOnlineSource);
      for (std::size_t i = 0; i < tested.points.size(); ++i) {
        if (!simulated.contains(tested.points[i])) return Choice{tested.parameters[i], Source::kOffline, s};
      }
    }
    return std::nullopt;
  }

  // Returns the cheapest simulator whose GP agrees with the online results. It is judged once, as soon as
  // there are enough of them, and until then the method tests online.
  std::optional<int> useful_simulator() {
    if (!can_judge() || std::exchange(has_judged_, true)) return simulator_;
    const Problem& problem = evidence().problem();
    const Dataset online = arrange_metric(evidence(), problem.objective.metric).data;
    for (int s = 0; s < std::ssize(simulated_); ++s) {
      if (simulated_[s].num_simulated() == 0) continue;
      simulated_[s].resolve_bounds(belief());
      std::vector<double> predicted;
      std::vector<double> observed;
      for (const Row& row : online.rows) {
        predicted.push_back(simulated_[s].belief().objective().surrogate.predict(row.point).mean);
        observed.push_back(row.value);
      }
      if (!(correlation(predicted, observed) >= options_.least_correlation)) continue;
      if (!simulator_ || problem.simulators[s].cost < problem.simulators[*simulator_].cost) simulator_ = s;
    }
    return simulator_;
  }

  ScreenOptions options_;
  std::vector<SimulatorLearner> simulated_;
  std::deque<Point> queue_;
  std::optional<int> simulator_;
  std::optional<double> online_budget_;
  bool has_judged_ = false;
  bool is_exhausted_ = false;
};

}  // namespace

MethodFactory configure_screen(OptionReader& reader) {
  const ScreenOptions options{read_recipe(reader, kOnlineOnlyModel), reader.number("share", 0.5, {0, 1}),
                              reader.number("least_correlation", 0.3, {-1, 1})};
  return [options](const MethodContext& context) { return std::make_unique<Screening>(context, options); };
}

}  // namespace mtbo
