#include <cmath>
#include <numbers>

#include "engine/numerics/simd/normal_tails.h"
#include "engine/numerics/statistics.h"
#include "tests/support/catch.h"

namespace mtbo {
namespace {

using namespace lanes2;

TEST_CASE("The vectorized exp agrees with the standard one") {
  for (int step = -1490; step < 7000; step += 7) {
    CHECK_THAT(pack_exp(broadcast(step / 10.0))[0], WithinRel(std::exp(step / 10.0), 2e-15));
  }
  CHECK(pack_exp(broadcast(-kInfinity))[0] == 0);
}

TEST_CASE("Normal tails agree with erfc wherever that is accurate") {
  for (int step = -300; step <= 100; ++step) {
    const double z = step / 10.0;
    const NormalTail tail = normal_tail(broadcast(z));
    const double factor = std::exp(tail.exponent[0]);
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    CAPTURE(z);
    CHECK_THAT(factor * tail.density[0], WithinRel(density, 1e-12));
    CHECK_THAT(factor * tail.cdf[0], WithinRel(normal_cdf(z), 1e-12));
    CHECK_THAT(factor * tail.improvement[0], WithinRel(density + z * normal_cdf(z), 1e-9));
  }
}

TEST_CASE("Normal tails follow their asymptotes where erfc underflows") {
  const double z = GENERATE(-39.0, -41.0, -1e3, -1e8);
  const NormalTail tail = normal_tail(broadcast(z));
  const double small = 1 / (z * z);
  CHECK(tail.exponent[0] == -z * z / 2);
  CHECK_THAT(tail.cdf[0] / tail.density[0], WithinRel((1 - small + 3 * square(small)) / -z, 1e-7));
  CHECK_THAT(tail.improvement[0] / tail.density[0],
             WithinRel(small * (1 - 3 * small + 15 * square(small)), 1e-7));
}

TEST_CASE("Summaries of a small sample match those worked by hand") {
  const std::vector<double> x{1, 2, 3, 4, 5};
  const std::vector<double> y{2, 4, 5, 4, 5};
  CHECK_THAT(standard_deviation(x), WithinRel(std::sqrt(2.5), 1e-14));
  CHECK_THAT(quantile(y, 0.125), WithinRel(3.0, 1e-14));
  CHECK_THAT(correlation(x, y), WithinRel(std::sqrt(0.6), 1e-14));
  CHECK_THAT(fit_line(x, y).slope, WithinRel(0.6, 1e-14));
  CHECK_THAT(fit_line(x, y).intercept, WithinRel(2.2, 1e-14));
  CHECK(std::isnan(mean_of({})));
  CHECK(std::isnan(estimate_mean(std::vector{1.0}).low));
}

TEST_CASE("Intervals and tests match statistical tables") {
  const std::vector<double> x{1, 2, 3, 4, 5};
  CHECK_THAT(estimate_mean(x).high, WithinAbs(3 + 2.776445 * std::sqrt(0.5), 1e-6));
  CHECK_THAT(t_test_p_value(x), WithinAbs(0.0132356, 1e-6));
  CHECK_THAT(sign_test_p_value(8, 10), WithinRel(56.0 / 1024, 1e-12));
  const std::vector<double> adjusted = holm_adjust(std::vector{0.04, kNaN, 0.01, 0.03});
  CHECK_THAT(adjusted[0], WithinRel(0.06, 1e-12));
  CHECK(std::isnan(adjusted[1]));
  CHECK_THAT(adjusted[2], WithinRel(0.03, 1e-12));
  CHECK_THAT(adjusted[3], WithinRel(0.06, 1e-12));
}

}  // namespace
}  // namespace mtbo
