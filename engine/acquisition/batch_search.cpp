#include "engine/acquisition/batch_search.h"

#include <algorithm>
#include <cmath>
#include <queue>
#include <set>

#include "engine/acquisition/front_search.h"
#include "engine/decision/selection.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

constexpr int kMostFromPool = 2000;

// Half of the points cover the cube. The others surround the most promising points of any source, since
// noisy EI is nearly flat far from them.
std::vector<Point> raw_points(const BatchRequest& request, int count) {
  constexpr int kCentres = 5;
  constexpr double kSpread = 0.1;
  const Belief& belief = request.belief;
  std::vector<Point> points =
      sobol_points(count, belief.dimensions(), request.random.child("raw").child("cover"));
  std::vector<Point> known = request.started();
  std::ranges::copy(belief.objective().surrogate.data().points(Source::kOffline), std::back_inserter(known));
  const std::vector<int> best = select_by_merit(belief, known, kCentres);
  for (int i = count / 2; i < count && !best.empty(); ++i) {
    const Point& centre = known[best[i % best.size()]];
    for (std::size_t j = 0; j < centre.size(); ++j)
      points[i][j] = std::clamp(centre[j] + kSpread * normal_quantile(points[i][j]), 0.0, 1.0);
  }
  for (Point& point : points) point = request.domain.start_near(point);
  return points;
}

class GreedySearch {
 public:
  GreedySearch(Acquisition& acquisition, const std::vector<Point>& raw, const BatchRequest& request,
               const SearchOptions& options)
      : request_(request),
        evaluations_(options.evaluations),
        started_(request.started()),
        raw_(raw),
        raw_values_(raw.size(), kInfinity),
        is_raw_climbed_(raw.size()),
        acquisition_(acquisition) {
    while (std::ssize(evaluators_) < std::min<std::ptrdiff_t>(options.starts, std::ssize(raw)))
      evaluators_.push_back(acquisition.evaluator());
    acquisition.watch(raw);
    for (const Point& point : raw) is_raw_open_.push_back(is_open(point));
  }

  [[nodiscard]] const std::vector<Point>& batch() const { return batch_; }

  // Returns false if no new point was found.
  bool add_next() {
    const std::vector<int> starts = best_raw_points(static_cast<int>(evaluators_.size()));
    std::vector<Minimum> ends(starts.size());
    parallel_for(static_cast<int>(starts.size()),
                 [&](int k) { ends[k] = climb(raw_[starts[k]], *evaluators_[k]); });
    // A second search from one point would mostly end where the first did.
    for (const int index : starts) is_raw_climbed_[index] = !request_.domain.is_finite();
    std::ranges::stable_sort(ends, {}, &Minimum::value);
    if (std::ranges::any_of(ends, [&](const Minimum& end) { return take(end.point); })) return true;
    is_raw_climbed_.assign(raw_.size(), false);
    return std::ranges::any_of(best_raw_points(static_cast<int>(raw_.size())),
                               [&](int index) { return take(request_.domain.snap(raw_[index])); });
  }

 private:
  [[nodiscard]] bool is_apart(const Point& point, const Point& chosen) const {
    return distance_between(point, chosen) >= request_.separation;
  }

  [[nodiscard]] bool is_open(const Point& point) const {
    return std::ranges::all_of(batch_, [&](const Point& chosen) { return is_apart(point, chosen); }) &&
           request_.is_open(point);
  }

  // Returns the indices of up to `wanted` raw points that may start a search, from the best down.
  std::vector<int> best_raw_points(int wanted) {
    std::vector<std::pair<double, int>> order;
    const bool is_lazy = acquisition_.has_diminishing_returns();
    for (int i = 0; i < std::ssize(raw_); ++i) {
      if (is_raw_open_[i] && !is_raw_climbed_[i])
        order.emplace_back(is_lazy ? raw_values_[i] : kInfinity, -i);
    }
    std::priority_queue earlier(order.begin(), order.end());
    std::set<std::pair<double, int>, std::greater<>> best;
    for (; !earlier.empty() && (std::ssize(best) < wanted || earlier.top() > *best.rbegin()); earlier.pop()) {
      const int i = -earlier.top().second;
      const double value = evaluators_[0]->value_of_watched(i);
      raw_values_[i] = std::isnan(value) ? -kInfinity : value;
      best.emplace(raw_values_[i], -i);
      if (std::ssize(best) > wanted) best.erase(std::prev(best.end()));
    }
    std::vector<int> indices;
    indices.reserve(best.size());
    for (const auto& [value, negated] : best) indices.push_back(-negated);
    return indices;
  }

  Minimum climb(const Point& start, Acquisition::Evaluator& evaluator) const {
    const auto negated = [&](Values point, std::span<double> gradient) {
      const double value = evaluator.value(point, gradient);
      for (double& derivative : gradient) derivative = -derivative;
      return -value;
    };
    return request_.domain.descend(negated, start, evaluations_,
                                   [&](const Point& point) { return is_open(point); });
  }

  bool take(const Point& point) {
    const auto is_same = [&](const Point& other) {
      return std::ranges::equal(point, other, [](double a, double b) { return std::abs(a - b) < 1e-9; });
    };
    if (std::ranges::any_of(started_, is_same) || std::ranges::any_of(batch_, is_same) || !is_open(point))
      return false;
    for (std::size_t i = 0; request_.separation > 0 && i < raw_.size(); ++i)
      is_raw_open_[i] = is_raw_open_[i] && is_apart(raw_[i], point);
    batch_.push_back(point);
    acquisition_.add_arm(point);
    return true;
  }

  const BatchRequest& request_;
  int evaluations_;
  std::vector<Point> started_;
  std::vector<Point> batch_;
  const std::vector<Point>& raw_;
  /// Each raw point had this value when it was last valued.
  std::vector<double> raw_values_;
  std::vector<bool> is_raw_open_;
  std::vector<bool> is_raw_climbed_;

  Acquisition& acquisition_;
  std::vector<std::unique_ptr<Acquisition::Evaluator>> evaluators_;
};

}  // namespace

SearchOptions read_search_options(OptionReader& reader) {
  std::vector<std::string> names(kAcquisitions.size());
  std::ranges::transform(kAcquisitions, names.begin(), &AcquisitionEntry::name);
  const auto chosen = std::ranges::find(names, reader.choice("acquisition", names[0], names));
  const SearchOptions usual;
  const SearchOptions options{kAcquisitions.at(chosen - names.begin()).make,
                              reader.integer("draws", usual.draws, {1, 4096}),
                              reader.integer("raw_points", usual.raw_points, {1, 16384}),
                              reader.integer("starts", usual.starts, {1, 256}),
                              reader.integer("evaluations", usual.evaluations, {1, 10000})};
  if (options.starts > options.raw_points)
    reader.refuse("starts", "is more than raw_points, from which the starts are chosen");
  return options;
}

std::vector<Point> maximize_batch(Acquisition& acquisition, const std::vector<Point>& raw,
                                  const BatchRequest& request, const SearchOptions& options) {
  GreedySearch search(acquisition, raw, request, options);
  while (std::ssize(search.batch()) < request.count && search.add_next()) {
  }
  return search.batch();
}

Proposer gradient_proposer(const SearchOptions& options) {
  return [options](BatchRequest request) {
    bring_thresholds_within_reach(request);
    for (int k = 0; request.is_last && options.last_exploration != 1 && k < request.belief.num_objectives;
         ++k) {
      Surrogate& objective = request.belief.criteria[k].surrogate;
      objective = objective.with_sd_scaled(options.last_exploration);
    }
    const std::vector<Point> raw = request.domain.candidates(
        [&] { return raw_points(request, options.raw_points); },
        [&](const std::vector<Point>& pool) { return most_optimistic(request.belief, pool, kMostFromPool); });
    if (raw.empty() || request.count == 0) return std::vector<Point>();
    return maximize_batch(*options.acquisition(request, options.draws), raw, request, options);
  };
}

}  // namespace mtbo
