// The search finds the ends of the front and some points between them, and then breeds arms from those.
#include "scenarios/best_front.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/evolution_search.h"
#include "engine/numerics/quadratic_search.h"
#include "engine/numerics/sampling.h"
#include "engine/problem/hypervolume.h"

namespace mtbo {
namespace {

// A shortfall of one sd costs a search this many sds of gain.
constexpr double kFrontPenalty = 5;
constexpr int kMostFrontPoints = 60;

class FrontSearch {
 public:
  FrontSearch(const TruthSample& sample, int shortlist)
      : scenario_(sample.scenario),
        problem_(scenario_.description().problem),
        judge_(scenario_),
        count_(static_cast<int>(problem_.objectives().size())),
        size_(shortlist) {
    for (std::size_t i = 0; i < sample.arms.size(); ++i)
      note(problem_.to_unit(sample.arms[i]), sample.readings[i]);
    for (std::size_t k = 0; k < values_[0].size(); ++k) {
      std::vector<double> column(values_.size());
      std::ranges::transform(values_, column.begin(), [&](const Point& row) { return row[k]; });
      const double spread = robust_spread(column);
      spreads_.push_back(spread > 0 ? spread : 1);
    }
  }

  void explore() {
    for (int k = 0; k < count_; ++k) {
      climb([&](Point values) {
        for (std::size_t j = 0; j < values.size(); ++j) values[j] /= spreads_[j];
        std::swap(values[0], values[k]);
        return values;
      });
    }
    // A world in which no arm passes every threshold has nothing more to find.
    if (hypervolume(front_outcomes()) == 0) return;
    const bool is_smooth = scenario_.description().is_smooth;
    for (int ray = 0; ray < (is_smooth ? 2 : 2 * count_); ++ray) climb_along_ray(ray);
    const int generations = is_smooth ? 30 : 100;
    for (int generation = 0; generation < generations; ++generation) breed(3 * generation >= generations);
  }

  [[nodiscard]] BestFront result() {
    std::vector<Point> outcomes = front_outcomes();
    BestFront best{volume_of(outcomes, shortlist_of(outcomes))};
    // An exchange of single arms can get stuck, so the choice starts again from several arms.
    for (const int first : best_in_all_directions(scaled(outcomes), 12))
      best.hypervolume =
          std::max(best.hypervolume, volume_of(outcomes, choose_shortlist(outcomes, size_, {}, {first})));
    if (best.hypervolume > 0)
      std::erase_if(outcomes, [](const Point& outcome) { return std::ranges::min(outcome) < 0; });

    std::vector<int> shown = spread_out(scaled(outcomes));
    std::ranges::sort(shown, {}, [&](int i) { return outcomes[i]; });
    for (const int i : shown) best.front.push_back(objectives_.at(outcomes[i]));
    return best;
  }

 private:
  // An aim maps an arm's values to a gain, followed by slacks that should not be negative.
  using Aim = std::function<Point(Point)>;

  static double volume_of(const std::vector<Point>& outcomes, const std::vector<int>& chosen) {
    std::vector<Point> own(chosen.size());
    std::ranges::transform(chosen, own.begin(), [&](int i) { return outcomes[i]; });
    return hypervolume(own);
  }

  // Takes in turn the outcome that is farthest from those taken.
  static std::vector<int> spread_out(const std::vector<Point>& outcomes) {
    std::vector<int> taken;
    std::vector<double> distances(outcomes.size(), kInfinity);
    while (taken.size() < std::min<std::size_t>(kMostFrontPoints, outcomes.size())) {
      const auto farthest = std::ranges::max_element(distances) - distances.begin();
      taken.push_back(static_cast<int>(farthest));
      for (std::size_t i = 0; i < outcomes.size(); ++i)
        distances[i] = std::min(distances[i], distance_between(outcomes[i], outcomes[farthest]));
      distances[farthest] = -1;
    }
    return taken;
  }

  [[nodiscard]] std::vector<Point> scaled(std::vector<Point> outcomes) const {
    for (Point& outcome : outcomes)
      std::ranges::transform(outcome, spreads_, outcome.begin(), std::divides());
    return outcomes;
  }

  [[nodiscard]] Values outcome_of(int index) const { return Values(values_[index]).first(count_); }

  [[nodiscard]] std::vector<Point> front_outcomes() const {
    std::vector<Point> outcomes;
    outcomes.reserve(front_.size());
    for (const int index : front_) outcomes.emplace_back(outcome_of(index).begin(), outcome_of(index).end());
    return outcomes;
  }

  // The last shortlist is the start, as far as its arms are still on the front.
  std::vector<int> shortlist_of(const std::vector<Point>& outcomes) {
    std::vector<int> start;
    for (const int index : shortlist_) {
      const auto heir = std::ranges::find_if(front_, [&](int other) {
        return other == index || dominates(outcome_of(other), outcome_of(index));
      });
      start.push_back(static_cast<int>(heir - front_.begin()));
    }
    const std::vector<int> chosen = choose_shortlist(outcomes, size_, {}, start);
    shortlist_.resize(chosen.size());
    std::ranges::transform(chosen, shortlist_.begin(), [&](int place) { return front_[place]; });
    return chosen;
  }

  void note(const Point& point, const std::vector<Reading>& truth) {
    const Standing standing = judge_(truth);
    const auto index = static_cast<int>(points_.size());
    points_.push_back(point);
    std::ranges::copy(standing.slacks, std::back_inserter(values_.emplace_back(standing.outcome)));
    const auto is_as_good = [&](int other) {
      return std::ranges::equal(outcome_of(other), standing.outcome, std::greater_equal());
    };
    if (!standing.feasible() || std::ranges::any_of(front_, is_as_good)) return;
    std::erase_if(front_, [&](int other) { return dominates(standing.outcome, outcome_of(other)); });
    front_.push_back(index);
    Point& own = objectives_[standing.outcome];
    for (const Objective& objective : problem_.objectives())
      own.push_back(truth[metric_index(scenario_, objective.metric)].value);
  }

  Outcomes evaluate(const std::vector<Point>& points) {
    std::vector<Point> arms = points;
    for (Point& arm : arms) arm = problem_.from_unit(arm);
    const Readings readings = scenario_.online(arms);
    for (std::size_t i = 0; i < points.size(); ++i) note(points[i], readings[i]);
    return {values_.end() - std::ssize(points), values_.end()};
  }

  void climb(const Aim& aim) {
    const auto aimed = [&](Outcomes values) {
      std::ranges::transform(values, values.begin(), aim);
      return values;
    };
    const RandomStream random = random_.child(std::ssize(points_));
    if (scenario_.description().is_smooth) {
      quadratic_search([&](const std::vector<Point>& points) { return aimed(evaluate(points)); }, points_,
                       aimed(values_), kFrontPenalty, random);
      return;
    }
    const auto fitness_of = [&](const Outcomes& values) {
      std::vector<double> fitness;
      for (const Point& row : aimed(values)) {
        double& sum = fitness.emplace_back(row[0]);
        for (std::size_t j = 1; j < row.size(); ++j) sum += kFrontPenalty * std::min(0.0, row[j]);
      }
      return fitness;
    };
    const std::vector<double> known = fitness_of(values_);
    evolution_search([&](const std::vector<Point>& points) { return fitness_of(evaluate(points)); },
                     Point(points_[std::ranges::max_element(known) - known.begin()]),
                     20 + 4 * problem_.dimensions(), random);
  }

  // Goes as far as it can along the ray through one arm of the best shortlist so far.
  void climb_along_ray(int ray) {
    shortlist_of(front_outcomes());
    const Values through =
        outcome_of(shortlist_[(shortlist_.size() / 2 + 2 * ray - ray % 2) % shortlist_.size()]);
    climb([&, direction = Point(through.begin(), through.end())](Point values) {
      const double length = distance_between(scaled({direction})[0], Point(count_));
      for (int k = count_ - 1; k >= 0; --k)
        values[k] = length * (values[k] / direction[k] - (k > 0 ? values[0] / direction[0] : 0));
      for (std::size_t j = count_; j < values.size(); ++j) values[j] /= spreads_[j];
      return values;
    });
  }

  // Each child lies near the line between two arms of the front. Children that polish stay close to an arm of
  // the shortlist.
  void breed(bool polishes) {
    constexpr int kChildren = 40;
    shortlist_of(front_outcomes());
    std::vector<int> parents;
    std::ranges::copy_if(front_, std::back_inserter(parents),
                         [&](int index) { return std::ranges::min(outcome_of(index)) > 0; });
    const auto one_of = [&](const std::vector<int>& indices) -> const Point& {
      return points_[indices[random_.below(static_cast<int>(indices.size()))]];
    };
    std::vector<Point> children(kChildren);
    for (Point& child : children) {
      child = one_of(polishes ? shortlist_ : parents);
      const Point& mate = one_of(random_.uniform() < 0.5 ? shortlist_ : parents);
      const double share = polishes ? 0.15 * random_.normal() : random_.uniform();
      const double noise = std::pow(10, -3.5 + 2.5 * random_.uniform());
      for (std::size_t j = 0; j < child.size(); ++j)
        child[j] = std::clamp(std::lerp(child[j], mate[j], share) + noise * random_.normal(), 0.0, 1.0);
    }
    evaluate(children);
  }

  const Scenario& scenario_;
  const Problem& problem_;
  Judge judge_;
  int count_;
  int size_;
  RandomStream random_ = RandomStream(0).child("best front");
  /// Each evaluated point has its outcome, followed by its slacks.
  std::vector<Point> points_;
  Outcomes values_;
  Point spreads_;
  /// These index the feasible points that no other dominates, and those of the best shortlist.
  std::vector<int> front_;
  std::vector<int> shortlist_;
  /// This maps the outcome of each point that has been on the front to the objectives' own values.
  std::map<Point, Point> objectives_;
};

}  // namespace

BestFront search_best_front(const TruthSample& sample, int shortlist) {
  FrontSearch search(sample, shortlist);
  if (sample.scenario.description().pool.empty()) search.explore();
  return search.result();
}

}  // namespace mtbo
