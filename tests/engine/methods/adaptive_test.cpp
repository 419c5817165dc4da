#include <cmath>

#include "engine/methods/learner.h"
#include "engine/methods/method_table.h"
#include "engine/numerics/sampling.h"
#include "tests/support/catch.h"
#include "tests/support/options.h"

namespace mtbo::testing {
namespace {

double narrow_hill(const Point& x) { return std::exp(-(square(x[0] - 0.7) + square(x[1] - 0.3)) / 0.08); }

// The method is told `online` noisy results of the hill, and 40 of a simulator.
std::unique_ptr<Method> adaptive_on(const std::function<double(const Point&)>& simulator, int online,
                                    int seed, int rounds = 1) {
  auto method = configured(configure_adaptive)(
      {{{{"a"}, {"b"}}, {"y"}, {}, {}}, {.rounds = rounds}, RandomStream(seed)});
  RandomStream noise(seed);
  std::vector<Observation> rows;
  for (const Point& x : sobol_points(online + 40, 2, noise.child("design"))) {
    const bool is_online = std::ssize(rows) < online;
    rows.push_back({std::to_string(rows.size()), is_online ? Source::kOnline : Source::kOffline,
                    is_online ? 0 : 1, "y",
                    (is_online ? narrow_hill(x) : simulator(x)) + 0.02 * noise.normal(), 0.02, x});
  }
  method->tell(rows);
  return method;
}

TEST_CASE("Adaptive follows a faithful simulator, turns a reversed one round, and says which it has") {
  const int seed = GENERATE(1, 2, 3);
  const double slope = GENERATE(3.0, -3.0);
  CAPTURE(seed, slope);
  const auto method = adaptive_on([&](const Point& x) { return 5 + slope * narrow_hill(x); }, 10, seed);
  CHECK(narrow_hill(method->ask({1, Source::kOnline, 1}).at(0)) > 0.9);
  const std::vector<NamedValue> rho = method->recommend().diagnostics;
  REQUIRE(rho.size() == 3);
  CHECK((rho[1].value < rho[0].value && rho[0].value < rho[2].value));
  CHECK(slope * rho[1].value > 0);
  CHECK(slope * rho[2].value > 0);
}

TEST_CASE("Adaptive is not led away by a simulator of something else") {
  const int seed = GENERATE(1, 2, 3);
  const auto method =
      adaptive_on([](const Point& x) { return std::sin(9 * x[0]) * std::cos(8 * x[1]); }, 24, seed);
  CHECK(narrow_hill(method->ask({1, Source::kOnline, 1}).at(0)) > 0.8);
}

TEST_CASE("Adaptive's last online batch stays nearer to what it believes best") {
  double last = 0;
  double earlier = 0;
  for (int seed = 0; seed < 6; ++seed) {
    for (const int rounds : {1, 5}) {
      const auto method = adaptive_on([](const Point& x) { return x[0]; }, 8, seed, rounds);
      for (const Point& arm : method->ask({1, Source::kOnline, 4}))
        (rounds == 1 ? last : earlier) +=
            dynamic_cast<Learner&>(*method).belief().objective().surrogate.predict(arm).mean;
    }
  }
  CHECK(last > earlier);
}

}  // namespace
}  // namespace mtbo::testing
