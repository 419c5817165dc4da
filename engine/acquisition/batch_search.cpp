#include "engine/acquisition/batch_search.h"

#include <algorithm>
#include <numeric>
#include <optional>
#include <queue>

#include "engine/acquisition/noisy_improvement.h"
#include "engine/decision/selection.h"
#include "engine/numerics/minimize.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

constexpr int kMostFromPool = 2000;

// Half cover the cube. The rest surround the most promising points of either source, since noisy
// EI is nearly flat far from them.
std::vector<Point> raw_points(const Belief& belief, const std::vector<Point>& arms, int count,
                              RandomStream random) {
  constexpr int kCentres = 5;
  constexpr double kSpread = 0.1;
  std::vector<Point> points = sobol_points(count, belief.dimensions(), random.child("cover"));
  std::vector<Point> known = arms;
  const Dataset& data = belief.criteria[0].surrogate.member(0).data();
  for (const int i : data.indices(Source::kOffline)) known.push_back(data.rows[i].point);
  if (known.empty()) return points;
  const std::vector<int> best =
      select_by_merit(belief, known, std::min(kCentres, static_cast<int>(known.size())));
  for (int i = count / 2; i < count; ++i) {
    const Point& centre = known[best[i % best.size()]];
    for (std::size_t j = 0; j < centre.size(); ++j) {
      points[i][j] = std::clamp(centre[j] + kSpread * normal_quantile(points[i][j]), 0.0, 1.0);
    }
  }
  return points;
}

class GreedySearch {
 public:
  GreedySearch(Acquisition& acquisition, const std::vector<Point>& raw, const BatchRequest& request,
               const SearchOptions& options)
      : request_(request),
        options_(options),
        taken_(request.arms),
        raw_(raw),
        box_{Point(raw.at(0).size(), 0), Point(raw[0].size(), 1)},
        acquisition_(acquisition) {
    options_.starts = std::min(options.starts, static_cast<int>(raw.size()));
    for (int start = 0; start < options_.starts; ++start) evaluators_.push_back(acquisition.evaluator());
    acquisition.watch(raw);
    for (const Point& point : raw) is_raw_open_.push_back(is_open(point));
  }

  std::optional<Point> next() {
    const std::vector<int> order = rank_raw_points();
    std::vector<Minimum> ends(options_.starts);
    parallel_for(options_.starts, [&](int start) {
      const Point& from = raw_[order[start]];
      ends[start] = !request_.pool.empty()   ? Minimum{from}
                    : request_.stays_snapped ? climb_among_arms(from, *evaluators_[start])
                                             : climb(from, *evaluators_[start]);
    });
    std::ranges::stable_sort(ends, {}, &Minimum::value);
    for (const Minimum& end : ends) {
      if (take(end.point)) return taken_.back();
    }
    for (const int index : order) {
      if (take(snap(raw_[index]))) return taken_.back();
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] Point snap(const Point& point) const {
    return request_.snap && request_.pool.empty() ? request_.snap(point) : point;
  }

  [[nodiscard]] bool is_apart(const Point& point, const Point& chosen) const {
    return distance_between(point, chosen) >= request_.separation;
  }

  [[nodiscard]] bool is_open(const Point& point) const {
    return std::all_of(taken_.begin() + std::ssize(request_.arms), taken_.end(),
                       [&](const Point& chosen) { return is_apart(point, chosen); }) &&
           (!request_.allows || request_.allows(point));
  }

  std::vector<int> rank_raw_points() {
    const int count = static_cast<int>(raw_.size());
    std::vector<double> values(count);
    // The rest serve only if no search ends at an open point, which is rare unless some are closed.
    const int wanted = request_.separation > 0 || request_.stays_snapped ? count : options_.starts;
    std::priority_queue<double, std::vector<double>, std::greater<>> best;
    // Backwards, since the promising points come last and let most others be dismissed.
    for (int i = count - 1; i >= 0; --i) {
      const double floor = std::ssize(best) < wanted ? -kInfinity : best.top();
      values[i] = is_raw_open_[i] ? evaluators_[0]->value_of_watched(i, floor) : -kInfinity;
      if (std::isnan(values[i])) values[i] = -kInfinity;
      if (values[i] <= floor) continue;
      best.push(values[i]);
      if (std::ssize(best) > wanted) best.pop();
    }
    std::vector<int> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::partial_sort(order, order.begin() + wanted, std::greater(),
                              [&](int i) { return std::pair(values[i], -i); });
    return order;
  }

  Minimum climb(const Point& start, Acquisition::Evaluator& evaluator) const {
    const auto negated = [&](Values point, std::span<double> gradient) {
      const double value = evaluator.value(point, gradient);
      for (double& derivative : gradient) derivative = -derivative;
      return -value;
    };
    Minimum end = minimize(negated, start, box_, {options_.evaluations, 2e-3});
    if (request_.snap) {
      end.point = snap(end.point);
      end.value = negated(end.point, {});
    }
    return end;
  }

  // Projected gradient ascent, with a step that grows while it gains.
  Minimum climb_among_arms(const Point& start, Acquisition::Evaluator& evaluator) const {
    Point gradient(start.size());
    Point next_gradient(start.size());
    Minimum best{start, -evaluator.value(start, gradient)};
    double step = 0.1;
    for (int trial = 0; trial < 2 * options_.evaluations && step > 1e-4; ++trial) {
      const double length = distance_between(gradient, box_.lower);
      if (!std::isnormal(length)) break;
      Point next = best.point;
      for (std::size_t j = 0; j < next.size(); ++j)
        next[j] = std::clamp(next[j] + step * gradient[j] / length, 0.0, 1.0);
      next = snap(next);
      const double value = is_open(next) ? -evaluator.value(next, next_gradient) : kInfinity;
      step *= value < best.value ? 1.5 : 0.4;
      if (value < best.value) {
        best = {next, value};
        gradient.swap(next_gradient);
      }
    }
    if (!std::isfinite(best.value)) best.value = kInfinity;
    return best;
  }

  bool take(const Point& point) {
    const auto same = [&](const Point& other) {
      return std::ranges::equal(point, other, [](double a, double b) { return std::abs(a - b) < 1e-9; });
    };
    if (std::ranges::any_of(taken_, same) || !is_open(point)) return false;
    for (std::size_t i = 0; request_.separation > 0 && i < raw_.size(); ++i)
      is_raw_open_[i] = is_raw_open_[i] && is_apart(raw_[i], point);
    taken_.push_back(point);
    acquisition_.add_arm(point);
    return true;
  }

  const BatchRequest& request_;
  SearchOptions options_;
  std::vector<Point> taken_;
  const std::vector<Point>& raw_;
  std::vector<bool> is_raw_open_;
  Box box_;
  Acquisition& acquisition_;
  std::vector<std::unique_ptr<Acquisition::Evaluator>> evaluators_;
};

}  // namespace

SearchOptions read_search_options(OptionReader& reader, SearchOptions defaults) {
  const SearchOptions options{reader.integer("draws", defaults.draws, {1, 4096}),
                              reader.integer("raw_points", defaults.raw_points, {1, 16384}),
                              reader.integer("starts", defaults.starts, {1, 256}),
                              reader.integer("evaluations", defaults.evaluations, {1, 10000})};
  if (options.starts > options.raw_points) {
    reader.refuse("starts", "is more than raw_points, from which the starts are chosen");
  }
  return options;
}

void SearchOptions::validate() const {
  if (draws < 1 || starts < 1 || evaluations < 1 || raw_points < starts) {
    throw InputError(
        "a search needs at least one draw, start and evaluation, and a raw point for each start");
  }
}

std::vector<Point> search_batch(const Belief& belief, const BatchRequest& request,
                                const SearchOptions& options, RandomStream random) {
  options.validate();
  if (request.count == 0) return {};
  NoisyImprovement improvement(belief, request.arms, request.count, options.draws, random.child("draws"));
  if (!request.pool.empty())
    return maximize_batch(improvement, most_hopeful(belief, request.pool, kMostFromPool), request, options);
  std::vector<Point> raw = raw_points(belief, request.arms, options.raw_points, random.child("raw"));
  if (request.stays_snapped && request.snap) std::ranges::transform(raw, raw.begin(), request.snap);
  return maximize_batch(improvement, raw, request, options);
}

std::vector<Point> maximize_batch(Acquisition& acquisition, const std::vector<Point>& raw,
                                  const BatchRequest& request, const SearchOptions& options) {
  std::vector<Point> batch;
  GreedySearch search(acquisition, raw, request, options);
  while (std::ssize(batch) < request.count) {
    std::optional<Point> winner = search.next();
    if (!winner) break;
    batch.push_back(std::move(*winner));
  }
  return batch;
}

}  // namespace mtbo
