// What teams do by hand: optimize a cheap source, and then test its best arms online.
#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <utility>

#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"

namespace mtbo {
namespace {

// With fewer arms than this, a correlation says too little to judge a simulator by.
constexpr std::size_t kLeastArmsToJudge = 5;

struct ScreenOptions {
  ModelOptions model;
  SearchOptions search;
  Rule rule;
  /// Of the money left after the initial design, for the simulator.
  double share;
  /// With the online results of the initial design, for a simulator to count as useful.
  double least_correlation;
};

class Screening final : public Method {
 public:
  Screening(const MethodContext& context, const ScreenOptions& options)
      : options_(options),
        problem_(context.problem),
        confirmed_(context, options.model, options.search),
        simulated_(problem_.simulators.size(), confirmed_) {}

  [[nodiscard]] bool knows_sources() const override { return true; }

  void tell(const std::vector<Observation>& observations) override {
    for (Observation seen : observations) {
      if (seen.source == Source::kOnline) {
        confirmed_.tell({seen});
        tested_.insert(confirmed_.history().space().encode(seen.parameters));
        continue;
      }
      Learner& learner = simulated_[std::exchange(seen.simulator, 0)];
      seen.source = Source::kOnline;
      learner.tell({seen});
    }
  }

  std::vector<Point> ask(const Request& request) override {
    const std::optional<int> simulator = useful_simulator();
    if (request.source == Source::kOffline)
      return simulator == 0 ? simulated_[0].search({request.round, Source::kOnline, request.count})
                            : std::vector<Point>();
    std::vector<Point> arms =
        simulator ? favourites(simulated_[*simulator], request.count) : std::vector<Point>();
    return arms.empty() ? confirmed_.search(request) : arms;
  }

  std::optional<std::vector<Choice>> choose(const Offer& offer) override {
    if (!online_money_ && can_judge())
      online_money_ =
          problem_.online_cost *
          std::max(1.0, std::ceil((1 - options_.share) * offer.remaining / problem_.online_cost - 1e-9));
    const std::optional<int> simulator = useful_simulator();
    const double cost = simulator ? problem_.simulators[*simulator].cost : kInfinity;
    const auto affordable = static_cast<int>(
        std::clamp((offer.remaining - online_money_.value_or(offer.remaining)) / cost + 1e-9, 0.0, 1e6));
    if (queue_.empty() && affordable > 0 && !is_exhausted_) {
      // Batches grow with the data, as each needs a fit.
      Learner& learner = simulated_[*simulator];
      const int known = static_cast<int>(learner.history().tested(Source::kOnline).points.size());
      std::ranges::copy(learner.search({offer.round, Source::kOnline,
                                        std::min(affordable, std::max(offer.count, known / 8))}),
                        std::back_inserter(queue_));
      is_exhausted_ = queue_.empty();
    }
    std::vector<Choice> choices;
    for (; !queue_.empty() && std::ssize(choices) < offer.count; queue_.pop_front())
      choices.push_back({queue_.front(), Source::kOffline, *simulator});
    if (!choices.empty()) return choices;
    for (const Point& arm : ask({offer.round, Source::kOnline, offer.count})) choices.push_back({arm});
    return choices;
  }

  Recommendation recommend() override { return confirmed_.recommend(options_.rule); }

 private:
  [[nodiscard]] bool can_judge() const { return tested_.size() >= kLeastArmsToJudge; }

  // Returns the cheapest simulator whose GP agrees with the online results. It is judged once, as soon as
  // there are enough of them, and until then the method tests online.
  std::optional<int> useful_simulator() {
    if (!can_judge() || std::exchange(has_judged_, true)) return simulator_;
    const Dataset online = confirmed_.history().dataset(problem_.objective.metric);
    for (int s = 0; s < std::ssize(simulated_); ++s) {
      if (simulated_[s].history().tested(Source::kOnline).points.empty()) continue;
      simulated_[s].resolve_bounds(confirmed_.belief());
      std::vector<double> said;
      std::vector<double> found;
      for (const Row& row : online.rows) {
        said.push_back(simulated_[s].belief().criteria[0].surrogate.predict(row.point).mean);
        found.push_back(row.value);
      }
      if (!(correlation(said, found) >= options_.least_correlation)) continue;
      if (!simulator_ || problem_.simulators[s].cost < problem_.simulators[*simulator_].cost) simulator_ = s;
    }
    return simulator_;
  }

  std::vector<Point> favourites(Learner& learner, int count) const {
    std::vector<Point> points = learner.history().tested(Source::kOnline).points;
    std::erase_if(points, [&](const Point& point) { return tested_.contains(point); });
    std::vector<Point> arms;
    if (points.empty()) return arms;
    for (const int index :
         select_by_merit(learner.belief(), points, std::min(count, static_cast<int>(points.size()))))
      arms.push_back(learner.history().arm_at(points[index]));
    return arms;
  }

  ScreenOptions options_;
  Problem problem_;
  Learner confirmed_;
  /// Each takes its simulator for the truth.
  std::vector<Learner> simulated_;
  std::set<Point> tested_;
  std::deque<Point> queue_;
  std::optional<int> simulator_;
  std::optional<double> online_money_;
  bool has_judged_ = false;
  bool is_exhausted_ = false;
};

}  // namespace

MethodFactory configure_screen(OptionReader& reader) {
  const ScreenOptions options{read_model_options(reader, kOnlineOnlyModel), read_search_options(reader, {}),
                              read_rule(reader), reader.number("share", 0.5, {0, 1}),
                              reader.number("least_correlation", 0.3, {-1, 1})};
  return [options](const MethodContext& context) { return std::make_unique<Screening>(context, options); };
}

}  // namespace mtbo
