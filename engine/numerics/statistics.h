#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "mtbo/estimate.h"

namespace mtbo {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// A 95% normal interval reaches this many standard deviations to either side.
inline constexpr double kZ95 = 1.959963984540054;

using Values = std::span<const double>;

constexpr double square(double value) { return value * value; }

double normal_cdf(double z);
double normal_density(double z);
/// Returns E[max(0, Z + z)] for a standard normal Z.
double normal_improvement(double z);
/// Returns the logarithm of normal_cdf or normal_improvement. Past the range of doubles it keeps only the
/// leading term, which is enough to rank by.
double log_tail(double (*function)(double), double z);
double normal_quantile(double probability);
double student_cdf(double t, double degrees_of_freedom);
double student_quantile(double probability, double degrees_of_freedom);
double chi_squared_quantile(double probability, double degrees_of_freedom);
/// Returns a quantile of the range (largest minus smallest) of `count` independent standard normals.
double normal_range_quantile(double probability, int count);

// The statistics below are NaN if there are too few values to compute them.
double mean_of(Values values);
double standard_deviation(Values values);
/// Estimates the sd from the median absolute deviation, so that outliers do not move it.
double robust_spread(const std::vector<double>& values);
double standard_error(Values values);
/// Interpolates linearly between the sorted values.
double quantile(std::vector<double> values, double probability);
double correlation(Values x, Values y);
/// Returns the rank of `value` in `values`, where the highest has rank 1. Ties get their mean rank.
double rank_among(Values values, double value);
/// Returns the Euclidean distance.
double distance_between(Values first, Values second);

/// Returns where a rising function reaches `target`, or the end of the range at which it comes nearest.
double solve_rising(const std::function<double(double)>& function, double target, double low, double high);

struct Line {
  double intercept = 0;
  double slope = 0;
};
/// Returns the least-squares line, which is flat if x is constant.
Line fit_line(Values x, Values y);

/// Returns the mean with its two-sided Student t interval.
Estimate estimate_mean(Values values, double confidence = 0.95);
/// Returns the p-value of the two-sided t test that the mean is zero.
double t_test_p_value(Values values);
/// Returns the probability of `heads` or more heads in `tosses` tosses of a fair coin.
double sign_test_p_value(int heads, int tosses);
/// Applies Holm's step-down correction. A NaN stays NaN and is not counted as a test.
std::vector<double> holm_adjust(Values p_values);

}  // namespace mtbo
