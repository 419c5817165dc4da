#include "engine/decision/front.h"

#include <algorithm>
#include <numeric>

#include "tests/support/catch.h"
#include "tests/support/finite_difference.h"
#include "tests/support/waves.h"

namespace mtbo::testing {
namespace {

// Some outcomes miss a threshold, and with `has_ties` many share a coordinate.
std::vector<Point> random_outcomes(int count, int objectives, RandomStream random, bool has_ties = false) {
  std::vector outcomes(count, Point(objectives));
  for (Point& outcome : outcomes) {
    for (double& value : outcome) value = has_ties ? 0.25 * random.below(5) : 1.1 * random.uniform() - 0.1;
  }
  return outcomes;
}

TEST_CASE("Hypervolumes agree with a Monte Carlo count, also where outcomes may not count") {
  const int objectives = GENERATE(2, 3, 4);
  const bool has_ties = GENERATE(false, true);
  const std::vector<Point> outcomes = random_outcomes(12, objectives, RandomStream(objectives), has_ties);
  constexpr int kPoints = 16384;
  constexpr double kProbability = 0.2;
  double count = 0;
  double expected_count = 0;
  for (const Point& point : sobol_points(kPoints, objectives, RandomStream(9))) {
    const auto covering =
        std::ranges::count_if(outcomes, [&](const Point& one) { return dominates(one, point); });
    count += covering > 0 ? 1 : 0;
    expected_count += 1 - std::pow(1 - kProbability, covering);
  }
  OpenRegion sure(objectives);
  OpenRegion unsure(objectives);
  for (const Point& outcome : outcomes) {
    sure.cover(outcome);
    unsure.cover(outcome, kProbability);
  }
  CHECK_THAT(hypervolume(outcomes), WithinAbs(count / kPoints, 3e-3));
  CHECK_THAT(sure.covered(), WithinRel(hypervolume(outcomes), 1e-12));
  CHECK_THAT(unsure.covered(), WithinAbs(expected_count / kPoints, 3e-3));
}

TEST_CASE("A shortlist is nearly as good as the best of all subsets, and has no arm that adds nothing") {
  const int objectives = GENERATE(2, 3);
  const std::vector<Point> outcomes = random_outcomes(14, objectives, RandomStream(GENERATE(range(0, 10))));
  double best = 0;
  for (std::size_t a = 0; a < outcomes.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      for (std::size_t c = 0; c < b; ++c)
        best = std::max(best, hypervolume({outcomes[a], outcomes[b], outcomes[c]}));
    }
  }
  const auto chosen = [&](int size) {
    std::vector<Point> own;
    std::ranges::transform(choose_shortlist(outcomes, size), std::back_inserter(own),
                           [&](int i) { return outcomes[i]; });
    return own;
  };
  CHECK(chosen(3).size() <= 3);
  CHECK(hypervolume(chosen(3)) > 0.98 * best);
  CHECK(undominated(chosen(14)).size() == chosen(14).size());
  CHECK_THAT(hypervolume(chosen(14)), WithinRel(hypervolume(outcomes), 1e-12));
  CHECK(choose_shortlist({{1, -1}, {0, 2}}, 2).empty());
}

TEST_CASE("The expected gain of a normal outcome is the mean gain of its draws") {
  OpenRegion region(3);
  for (const Point& outcome : random_outcomes(8, 3, RandomStream(1))) region.cover(outcome);
  const std::vector<Prediction> normal{{0.5, 0.3}, {0.7, 0.1}, {0.4, 0.5}};
  std::vector<double> gains;
  for (Point outcome : sobol_points(8192, 3, RandomStream(2))) {
    for (int k = 0; k < 3; ++k) outcome[k] = normal[k].mean + normal[k].sd * normal_quantile(outcome[k]);
    gains.push_back(region.gain(outcome));
  }
  CHECK_THAT(std::exp(log_expected_gain(region, normal)), WithinRel(mean_of(gains), 0.01));
}

TEST_CASE("With several objectives, gradients agree with finite differences and pruning hides no value") {
  const AcquisitionEntry entry = GENERATE(from_range(kAcquisitions));
  if (!entry.takes_several_objectives) return;
  // No arm comes near the threshold of -9.
  const auto [objectives, threshold] = GENERATE(std::pair(2, 1.0), std::pair(3, 1.0), std::pair(2, -9.0));
  const ModelOptions options = GENERATE(ModelOptions{}, ModelOptions{.inference = Inference::kSliceSampling});
  CAPTURE(entry.name, objectives, threshold, options.inference);
  const Belief single = waves_belief({.dimensions = 3, .online = 7, .offline = 18}, options);
  const Surrogate& second = single.criteria[1].surrogate;
  Belief belief{{{single.objective().surrogate, -1, threshold}, {second, 1, 0}, {second, -1, 3}}};
  belief.criteria.resize(belief.num_objectives = objectives);
  belief.add_bound("constraint", second, {-1, 2});
  const BatchRequest request = request_of(belief, 1);
  const auto acquisition = entry.make(request, 32);
  std::vector<Point> points = sobol_points(8, 3, RandomStream(2));
  acquisition->watch(points);
  acquisition->add_arm({0.3, 0.6, 0.9});
  const auto evaluator = acquisition->evaluator();
  for (int i = 0; i < std::ssize(points); ++i) {
    Point gradient(3);
    const auto value = [&] { return evaluator->value(points[i], {}); };
    CHECK_THAT(evaluator->value(points[i], gradient), WithinRel(value(), 1e-12));
    CHECK_THAT(evaluator->value_of_watched(i), WithinRel(value(), 1e-7));
    CHECK(distance_between(gradient, Point(3)) > 0);
    for (std::size_t j = 0; j < 3; ++j) {
      CHECK_THAT(gradient[j], WithinAbs(finite_difference(points[i][j], value, 1e-6),
                                        1e-4 * std::max(1.0, std::abs(value()))));
    }
  }
}

}  // namespace
}  // namespace mtbo::testing
