#pragma once

#include <functional>
#include <vector>

#include "mtbo/estimate.h"

namespace mtbo {

/// A sample has one value for each of some runs of a cell. Seeds of one world are not independent, so where
/// the runs met several worlds, intervals and tests count worlds.
class Sample {
 public:
  /// The run of seed s met world s % num_worlds.
  explicit Sample(int num_worlds) : num_worlds_(num_worlds) {}

  void add(int seed, double value) {
    worlds_.push_back(seed % num_worlds_);
    values_.push_back(value);
  }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

  /// Returns the mean over runs with a t interval. If every world has as many runs, that is the interval of
  /// the worlds' means.
  [[nodiscard]] Estimate mean(double confidence = 0.95) const;
  /// Returns the p-value of the two-sided t test that the mean is zero.
  [[nodiscard]] double p_value() const;
  /// Returns the mean of zeros and ones with its 95% Wilson interval, which keeps a width at 0 and 1.
  [[nodiscard]] Estimate share() const;
  /// Returns a statistic with the 95% percentile interval of 1,000 fixed resamples. The statistic is given
  /// the indices of the chosen runs.
  [[nodiscard]] Estimate bootstrap(
      const std::function<double(const std::vector<int>& chosen)>& statistic) const;

 private:
  /// Returns the indices of the runs, in independent groups.
  [[nodiscard]] std::vector<std::vector<int>> groups() const;
  /// Returns a value for each group. Together they have the sample's mean and standard error.
  [[nodiscard]] std::vector<double> units() const;

  int num_worlds_;
  std::vector<int> worlds_;
  std::vector<double> values_;
};

}  // namespace mtbo
