#pragma once

#include <functional>
#include <vector>

#include "mtbo/estimate.h"

namespace mtbo {

/// One value for each of some runs of a cell. Seeds of one world are no independent evidence about worlds, so
/// where the runs met several, intervals and tests count worlds.
class Sample {
 public:
  /// The run of seed s met world s % num_worlds.
  explicit Sample(int num_worlds) : num_worlds_(num_worlds) {}

  void add(int seed, double value) {
    worlds_.push_back(seed % num_worlds_);
    values_.push_back(value);
  }
  [[nodiscard]] std::size_t size() const { return values_.size(); }

  /// Over runs, with a t interval: that of the worlds' means, if each has as many runs.
  [[nodiscard]] Estimate mean(double confidence = 0.95) const;
  /// Of the two-sided t test that the mean is zero.
  [[nodiscard]] double p_value() const;
  /// The mean of zeros and ones with its 95% Wilson interval, which keeps a width at 0 and 1.
  [[nodiscard]] Estimate share() const;
  /// A statistic of the runs, by their places, with the 95% percentile interval of 1,000 fixed resamples.
  [[nodiscard]] Estimate bootstrap(
      const std::function<double(const std::vector<int>& chosen)>& statistic) const;

 private:
  /// The places of the runs, in groups that are independent.
  [[nodiscard]] std::vector<std::vector<int>> groups() const;
  /// One for each group, with the sample's mean and standard error.
  [[nodiscard]] std::vector<double> units() const;

  int num_worlds_;
  std::vector<int> worlds_;
  std::vector<double> values_;
};

}  // namespace mtbo
