#pragma once

#include <limits>
#include <span>
#include <vector>

#include "mtbo/estimate.h"

namespace mtbo {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// Standard deviations to either side of a 95% normal interval.
inline constexpr double kZ95 = 1.959963984540054;

using Values = std::span<const double>;

constexpr double square(double value) { return value * value; }

double normal_cdf(double z);
double normal_density(double z);
/// E[max(0, Z + z)].
double normal_improvement(double z);
double normal_quantile(double probability);
double student_quantile(double probability, double degrees_of_freedom);
/// Of the largest minus the least of `count` standard normals.
double normal_range_quantile(double probability, int count);

// Whatever too few values cannot give is NaN.
double mean_of(Values values);
double standard_deviation(Values values);
double standard_error(Values values);
/// With linear interpolation between the sorted values.
double quantile(std::vector<double> values, double probability);
double correlation(Values x, Values y);
/// 1 for the highest of `values`; ties share their ranks.
double rank_among(Values values, double value);
/// Euclidean.
double distance_between(Values first, Values second);

struct Line {
  double intercept = 0;
  double slope = 0;
};
/// Least squares; flat if x is constant.
Line fit_line(Values x, Values y);

/// The mean with its two-sided Student t interval.
Estimate estimate_mean(Values values, double confidence = 0.95);
/// Of the two-sided t test that the mean is zero.
double t_test_p_value(Values values);
/// The chance of `heads` or more in `tosses` of a fair coin.
double sign_test_p_value(int heads, int tosses);
/// Holm's step-down correction. A NaN stays NaN and is not counted as a test.
std::vector<double> holm_adjust(Values p_values);

}  // namespace mtbo
