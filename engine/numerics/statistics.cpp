#include "engine/numerics/statistics.h"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <numbers>
#include <numeric>

namespace mtbo {
namespace {

using Policy = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using StudentT = boost::math::students_t_distribution<double, Policy>;

double size_of(Values values) { return static_cast<double>(values.size()); }

double centred_product(Values x, Values y) {
  const double x_mean = mean_of(x);
  const double y_mean = mean_of(y);
  double sum = 0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += (x[i] - x_mean) * (y[i] - y_mean);
  return sum;
}

}  // namespace

double normal_cdf(double z) { return 0.5 * std::erfc(-z / std::numbers::sqrt2); }

double normal_density(double z) {
  return std::numbers::inv_sqrtpi / std::numbers::sqrt2 * std::exp(-0.5 * z * z);
}

double normal_improvement(double z) {
  return z < -37 ? 0 : std::max(0.0, normal_density(z) + z * normal_cdf(z));
}

double log_tail(double (*function)(double), double z) {
  return z > -30 ? std::log(function(z)) : -0.5 * z * z - 10;
}

double normal_quantile(double probability) {
  return boost::math::quantile(boost::math::normal_distribution<double, Policy>(), probability);
}

double student_cdf(double t, double degrees_of_freedom) {
  return boost::math::cdf(StudentT(degrees_of_freedom), t);
}

double chi_squared_quantile(double probability, double degrees_of_freedom) {
  return boost::math::quantile(boost::math::chi_squared_distribution<double, Policy>(degrees_of_freedom),
                               probability);
}

double student_quantile(double probability, double degrees_of_freedom) {
  return boost::math::quantile(StudentT(degrees_of_freedom), probability);
}

double normal_range_quantile(double probability, int count) {
  constexpr double kStep = 0.02;
  double low = 0;
  double high = 16;
  while (high - low > 1e-6) {
    const double range = (low + high) / 2;
    // The integral runs over the smallest value z, with all the others between z and z + range.
    double below = 0;
    for (int i = -400; i <= 400; ++i) {
      const double z = i * kStep;
      below += kStep * count * normal_density(z) * std::pow(normal_cdf(z + range) - normal_cdf(z), count - 1);
    }
    (below < probability ? low : high) = range;
  }
  return low;
}

double rank_among(Values values, double value) {
  double rank = 0.5;
  for (const double other : values) rank += other > value ? 1 : (other == value ? 0.5 : 0);
  return rank;
}

double mean_of(Values values) {
  return values.empty() ? kNaN : std::accumulate(values.begin(), values.end(), 0.0) / size_of(values);
}

double robust_spread(const std::vector<double>& values) {
  const double middle = quantile(values, 0.5);
  std::vector<double> deviations(values.size());
  std::ranges::transform(values, deviations.begin(), [&](double value) { return std::abs(value - middle); });
  return quantile(deviations, 0.5) / normal_quantile(0.75);
}

double standard_deviation(Values values) {
  return values.size() < 2 ? kNaN : std::sqrt(centred_product(values, values) / (size_of(values) - 1));
}

double standard_error(Values values) { return standard_deviation(values) / std::sqrt(size_of(values)); }

double quantile(std::vector<double> values, double probability) {
  if (values.empty()) return kNaN;
  std::ranges::sort(values);
  const double position = probability * (size_of(values) - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   position - std::floor(position));
}

double correlation(Values x, Values y) {
  return centred_product(x, y) / std::sqrt(centred_product(x, x) * centred_product(y, y));
}

double distance_between(Values first, Values second) {
  double sum = 0;
  for (std::size_t j = 0; j < first.size(); ++j) sum += square(first[j] - second[j]);
  return std::sqrt(sum);
}

double solve_rising(const std::function<double(double)>& function, double target, double low, double high) {
  if (function(low) >= target) return low;
  if (function(high) <= target) return high;
  std::uintmax_t iterations = 60;
  return boost::math::tools::toms748_solve([&](double x) { return function(x) - target; }, low, high,
                                           boost::math::tools::eps_tolerance<double>(30), iterations)
      .first;
}

Line fit_line(Values x, Values y) {
  const double spread = centred_product(x, x);
  const double slope = spread > 0 ? centred_product(x, y) / spread : 0;
  return {mean_of(y) - slope * mean_of(x), slope};
}

Estimate estimate_mean(Values values, double confidence) {
  const double mean = mean_of(values);
  if (values.size() < 2) return {.value = mean};
  const double half_width =
      boost::math::quantile(StudentT(size_of(values) - 1), (1 + confidence) / 2) * standard_error(values);
  return {mean, mean - half_width, mean + half_width};
}

double t_test_p_value(Values values) {
  const double error = standard_error(values);
  if (std::isnan(error)) return kNaN;
  if (error == 0) return mean_of(values) == 0 ? 1 : 0;
  return 2 * boost::math::cdf(StudentT(size_of(values) - 1), -std::abs(mean_of(values)) / error);
}

double sign_test_p_value(int heads, int tosses) {
  if (heads == 0) return 1;
  return boost::math::cdf(boost::math::binomial_distribution<double, Policy>(tosses), tosses - heads);
}

std::vector<double> holm_adjust(Values p_values) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < p_values.size(); ++i) {
    if (!std::isnan(p_values[i])) order.push_back(i);
  }
  std::ranges::sort(order, {}, [&](std::size_t i) { return p_values[i]; });
  std::vector<double> adjusted(p_values.size(), kNaN);
  auto remaining = static_cast<double>(order.size());
  double highest = 0;
  for (const std::size_t i : order) {
    highest = std::max(highest, std::min(1.0, remaining-- * p_values[i]));
    adjusted[i] = highest;
  }
  return adjusted;
}

}  // namespace mtbo
