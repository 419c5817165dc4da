#include <algorithm>
#include <atomic>
#include <thread>

#include "engine/numerics/evolution_search.h"
#include "engine/numerics/minimize.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/quadratic_search.h"
#include "engine/numerics/sampling.h"
#include "engine/numerics/statistics.h"
#include "mtbo/errors.h"
#include "tests/support/catch.h"

namespace mtbo {
namespace {

constexpr MinimizeOptions kThorough{.max_evaluations = 500, .value_tolerance = 1e-13};

double rosenbrock(Values x, std::span<double> gradient) {
  const double valley = x[1] - square(x[0]);
  gradient[0] = -400 * x[0] * valley - 2 * (1 - x[0]);
  gradient[1] = 200 * valley;
  return 100 * square(valley) + square(1 - x[0]);
}

TEST_CASE("Minimization follows Rosenbrock's valley to its end, or to a bound") {
  const double bound = GENERATE(2.0, 0.5);
  const Minimum end = minimize(rosenbrock, {-1.2, 1}, {{-2, -2}, {bound, 2}}, kThorough);
  CHECK_THAT(end.point[0], WithinAbs(std::min(bound, 1.0), 1e-4));
  CHECK_THAT(end.point[1], WithinAbs(square(std::min(bound, 1.0)), 1e-4));
}

TEST_CASE("Minimization holds a coordinate whose bounds meet") {
  const Minimum end = minimize(rosenbrock, {0, 0}, {{0.7, -2}, {0.7, 2}}, kThorough);
  CHECK(end.point[0] == 0.7);
  CHECK_THAT(end.point[1], WithinAbs(0.49, 1e-6));
}

TEST_CASE("Minimization backs away from rejected points") {
  const auto fenced = [](Values x, std::span<double> gradient) {
    gradient[0] = 200 * (x[0] - 0.1);
    return x[0] > 0.15 ? kNaN : 100 * square(x[0] - 0.1);
  };
  CHECK_THAT(minimize(fenced, {0}, {{-5}, {5}}, kThorough).point[0], WithinAbs(0.1, 1e-6));
  CHECK(minimize(fenced, {3}, {{1}, {5}}, kThorough).value == kInfinity);
}

TEST_CASE("An exception passes through minimization and parallel loops") {
  const auto failing = [](Values, std::span<double>) -> double { throw NumericalError("broken"); };
  const auto nested = [&] { parallel_for(4, [&](int) { minimize(failing, {0}, {{-1}, {1}}, {}); }); };
  CHECK_THROWS_AS(with_threads(2, nested), NumericalError);
}

TEST_CASE("Nested parallel loops visit every index once") {
  const int threads = GENERATE(1, 3);
  std::vector<int> visits(35);
  with_threads(threads, [&] {
    CHECK(available_threads() == threads);
    parallel_for(5, [&](int i) { parallel_for(7, [&](int j) { ++visits[7 * i + j]; }); });
  });
  CHECK(visits == std::vector(35, 1));
}

TEST_CASE("The evolution search finds a kinked peak on a face of the cube") {
  double best = -kInfinity;
  const auto fitness = [&](const std::vector<std::vector<double>>& points) {
    std::vector<double> values;
    values.reserve(points.size());
    for (const auto& x : points) values.push_back(x[0] - std::abs(x[1] - 0.3) - 10 * std::abs(x[2] - x[1]));
    best = std::max(best, std::ranges::max(values));
    return values;
  };
  evolution_search(fitness, {0.5, 0.8, 0.5}, 60, RandomStream(1));
  CHECK_THAT(best, WithinAbs(1, 1e-3));
}

TEST_CASE("The quadratic search finds the higher of two hills, where a constraint and a face cut it off") {
  // With x0 + x1 <= 1, the higher hill is best at (0.5, 0.5, 1).
  double best = -kInfinity;
  const auto evaluate = [&](const std::vector<Point>& points) {
    Outcomes outcomes;
    for (const Point& x : points) {
      const double gain = std::max(std::exp(-square(distance_between(x, Point{0.6, 0.6, 1.1}))),
                                   0.9 * std::exp(-square(distance_between(x, Point{0.2, 0.2, 0.1}))));
      outcomes.push_back({gain, 1 - x[0] - x[1]});
      if (outcomes.back()[1] >= 0) best = std::max(best, gain);
    }
    return outcomes;
  };
  const std::vector<Point> survey = sobol_points(64, 3, RandomStream(2));
  quadratic_search(evaluate, survey, evaluate(survey), 3, RandomStream(1));
  CHECK_THAT(best, WithinAbs(std::exp(-0.03), 1e-3));
}

TEST_CASE("an exception beside a nested loop does not cut that loop short") {
  std::atomic<bool> begun = false;
  std::atomic<int> visits = 0;
  const auto work = [&](int index) {
    if (index == 1) {
      begun.wait(false);
      throw std::runtime_error("a full disk");
    }
    parallel_for(200, [&](int) {
      begun = true;
      begun.notify_all();
      std::this_thread::sleep_for(std::chrono::microseconds(200));
      ++visits;
    });
  };
  CHECK_THROWS_AS(with_threads(2, [&] { parallel_for(2, work); }), std::runtime_error);
  CHECK(visits == 200);
}

}  // namespace
}  // namespace mtbo
