#include "engine/methods/auto.h"

#include <algorithm>
#include <set>

#include "engine/acquisition/expected_best.h"
#include "engine/acquisition/penalized_search.h"
#include "engine/evidence/thinning.h"
#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/methods/multi_fidelity.h"
#include "engine/model/sparse/summary.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

constexpr int kMostCandidatesOfPool = 200;
constexpr int kRivals = 32;
constexpr int kFurtherPoints = 40;
constexpr int kMaxima = 10;
constexpr int kPaired = 6;
// Scales the objective's sd in a batch that nothing follows.
constexpr double kLastExploration = 0.1;
constexpr double kLeastFeasibility = 0.05;

std::vector<Point> candidates_for(const Space& space, const Belief& belief, const std::vector<Point>& arms,
                                  double penalty, RandomStream random) {
  std::vector<Point> known;
  const Dataset data = thinned(belief.criteria[0].surrogate.member(0).data(), 0, kMostExactRows,
                               random.child("known"), belief.criteria[0].sign);
  for (const int i : data.indices(Source::kOffline)) known.push_back(data.rows[i].point);
  const bool is_box = space.is_box();
  std::vector<Point> points = plausible_optima(
      belief, arms, known, penalty,
      [&](const Point& point) { return is_box ? point : space.encode(space.decode(point)); }, random);
  std::erase_if(points, [&](const Point& point) { return !space.problem().admits(space.decode(point)); });
  return points;
}

// What it believes and recommends, under either schedule.
class Judgement {
 public:
  Judgement(const MethodContext& context, double max_risk)
      : penalty_(context.penalty), weights_(context.penalty_weights), max_risk_(max_risk) {}

  /// Under a cap on the risk, arms on a bound are of no use, so the search keeps further from it.
  [[nodiscard]] double search_penalty() const { return penalty_ * std::max(1.0, 0.25 / max_risk_); }

  Outlook refit(const History& history, RandomStream random) {
    std::vector<NamedDataset> metrics;
    for (const std::string& metric : history.metrics()) metrics.push_back({metric, history.dataset(metric)});
    const int count = static_cast<int>(history.problem().metrics().size());
    Outlook outlook{make_belief(history, stacker_.fit(metrics, count, random)).weighted(weights_), {}};
    const Arms tested = history.tested(Source::kOnline);
    const std::vector<int> order = by_utility(outlook.belief, tested.points, penalty_);
    const auto best = std::ranges::find_if(order, [&](int i) {
      return outlook.belief.feasibility(tested.points[i]) >= std::max(kLeastFeasibility, 1 - max_risk_);
    });
    if (best != order.end() && tested.names[*best] != history.problem().status_quo)
      outlook.recommendation.arm_name = tested.names[*best];
    return outlook;
  }

 private:
  double penalty_;
  std::vector<double> weights_;
  double max_risk_;
  Stacker stacker_;
};

// Under a schedule of rounds.
class Scheduled final : public Method {
 public:
  Scheduled(const MethodContext& context, Judgement judgement)
      : history_(context.problem, context.pool),
        judgement_(std::move(judgement)),
        random_(context.random),
        last_round_(context.budget.rounds) {}

  [[nodiscard]] bool knows_sources() const override { return true; }

  void tell(const std::vector<Observation>& observations) override {
    history_.add(observations);
    outlook_.reset();
  }

  std::vector<Point> ask(const Request& request) override {
    BatchRequest batch = history_.batch_for(request);
    if (!history_.pool().empty() && batch.pool.empty()) return {};
    const bool is_last = request.source == Source::kOnline && request.round >= last_round_;
    std::vector<Point> arms =
        search_penalized(history_.space(), outlook().belief, std::move(batch),
                         {judgement_.search_penalty(), is_last}, search_stream(random_, request));
    for (Point& arm : arms) arm = history_.decode(arm);
    return arms;
  }

  Recommendation recommend() override { return outlook().recommendation; }

 private:
  const Outlook& outlook() {
    if (!outlook_) outlook_ = judgement_.refit(history_, random_.child("fit").child(num_fits_++));
    return *outlook_;
  }

  History history_;
  Judgement judgement_;
  RandomStream random_;
  int last_round_;
  int num_fits_ = 0;
  std::optional<Outlook> outlook_;
};

std::unique_ptr<Method> make_priced(const MethodContext& context, Judgement judgement) {
  const double penalty = judgement.search_penalty();
  MethodContext cautious = context;
  cautious.penalty = penalty;
  return make_multi_fidelity(
      cautious, {.refit = [judgement = std::move(judgement)](
                              const History& history,
                              RandomStream random) mutable { return judgement.refit(history, random); },
                 .search =
                     [penalty](const History& history, const Belief& belief, RandomStream random) {
                       return candidates_for(history.space(), belief, history.tested(Source::kOnline).points,
                                             penalty, random);
                     },
                 // The knowledge gradient alone explores a box too little, and entropy alone spends a pool's
                 // money on its simulator.
                 .worth =
                     [penalty, is_box = context.pool.empty()](const SiteBelief& belief, RandomStream random) {
                       return is_box && random.uniform() < 0.5
                                  ? max_value_entropy(belief, draw_maxima(belief, kMaxima, random))
                                  : knowledge_gradient(belief, penalty, kRivals);
                     },
                 .points = kFurtherPoints,
                 .paired = context.pool.empty() ? kPaired : 0});
}

}  // namespace

std::vector<Surrogate> Stacker::fit(const std::vector<NamedDataset>& metrics, int count,
                                    RandomStream random) {
  std::vector<SimulatedMetric> simulated;
  std::vector<const Dataset*> datasets;
  for (const auto& [metric, data] : metrics) {
    for (const int simulator : data.simulators()) {
      const auto known = std::ranges::find_if(simulated_, [&, &name = metric](const SimulatedMetric& model) {
        return model.metric == name && model.simulator == simulator;
      });
      simulated.push_back(known == simulated_.end() ? SimulatedMetric{metric, simulator} : *known);
      datasets.push_back(&data);
    }
  }
  parallel_for(static_cast<int>(simulated.size()),
               [&](int k) { refit(simulated[k], *datasets[k], random.child(k)); });
  simulated_ = std::move(simulated);
  std::vector<Surrogate> surrogates(count);
  parallel_for(
      count, [&](int m) { surrogates[m] = {{fit_stacked(metrics[m].metric, metrics[m].data, simulated_)}}; });
  return surrogates;
}

std::vector<Point> search_penalized(const Space& space, const Belief& belief, BatchRequest request,
                                    const PenalizedSearch& options, RandomStream random) {
  std::vector<Point> candidates = plausible_among(belief, request.arms, request.pool, options.penalty,
                                                  std::max(kMostCandidatesOfPool, 2 * request.count));
  std::set<Point> seen(request.arms.begin(), request.arms.end());
  for (int pass = 0; request.pool.empty() && pass < 8 && std::ssize(candidates) < 2 * request.count; ++pass) {
    std::ranges::copy_if(candidates_for(space, belief, request.arms, options.penalty, random.child(pass)),
                         std::back_inserter(candidates), [&](const Point& point) {
                           return seen.insert(point).second && (!request.allows || request.allows(point));
                         });
  }
  if (candidates.empty() || request.count == 0) return {};
  ExpectedBest acquisition(belief, request.arms, candidates, options.penalty,
                           options.is_last ? kLastExploration : 1, random.child("draws"));
  std::vector<Point> batch;
  if (options.is_last) {
    acquisition.add_arm(batch.emplace_back(request.arms.emplace_back(candidates[0])));
    --request.count;
  }
  request.pool = candidates;
  request.stays_snapped = true;
  std::ranges::copy(maximize_batch(acquisition, candidates, request, {.starts = 1}),
                    std::back_inserter(batch));
  return batch;
}

std::vector<double> worth_of_sources(const Space& space, const Belief& belief, const BatchRequest& request,
                                     double penalty, RandomStream random) {
  const Problem& problem = space.problem();
  std::vector<Point> points =
      request.pool.empty()
          ? candidates_for(space, belief, request.arms, penalty, random)
          : plausible_among(belief, request.arms, request.pool, penalty, kMostCandidatesOfPool);
  const int count = static_cast<int>(points.size());
  std::ranges::copy(plausible_among(belief, request.arms, request.arms, penalty, 4),
                    std::back_inserter(points));
  std::vector<double> worths(problem.simulators.size() + 1);
  const SiteBelief sites(belief, points, latest_tasks(belief, static_cast<int>(worths.size())));
  const Worth worth = knowledge_gradient(sites, penalty, kRivals);
  for (int source = 0; source < std::ssize(worths); ++source) {
    for (int point = 0; point < count; ++point)
      worths[source] = std::max(worths[source], worth(point, source));
    worths[source] /= source == 0 ? problem.online_cost : problem.simulators[source - 1].cost;
  }
  return worths;
}

MethodFactory configure_auto(OptionReader& reader) {
  const double max_risk = reader.number("max_risk", 1, {1e-6, 1});
  return [max_risk](const MethodContext& context) -> std::unique_ptr<Method> {
    const Judgement judgement(context, max_risk);
    if (context.budget.cost > 0) return make_priced(context, judgement);
    return std::make_unique<Scheduled>(context, judgement);
  };
}

}  // namespace mtbo
