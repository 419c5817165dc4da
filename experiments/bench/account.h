#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "experiments/base/limits.h"
#include "mtbo/problem.h"

namespace mtbo {

/// Counts what a run has spent. A source is given by the number of its SourceId.
class Account {
 public:
  /// A method that does not use the simulators pays nothing for their initial design.
  explicit Account(const Problem& problem, bool uses_simulators = true) : prices_{problem.online_cost} {
    for (const Simulator& simulator : problem.simulators)
      prices_.push_back(uses_simulators ? simulator.cost : 0);
    counts_.resize(prices_.size());
  }

  void charge(int source, double count) { counts_.at(source) += count; }

  [[nodiscard]] double count(int source) const { return counts_.at(source); }
  [[nodiscard]] double num_results() const { return std::accumulate(counts_.begin(), counts_.end(), 0.0); }
  [[nodiscard]] double spent_on(int source) const { return prices_.at(source) * counts_[source]; }

  /// Returns the total cost, rounded to 12 digits so that five runs at 0.02 cost 0.1 and rounding never
  /// passes a budget.
  [[nodiscard]] double spent() const {
    double sum = 0;
    for (int source = 0; source < std::ssize(prices_); ++source) sum += spent_on(source);
    const double digits = std::pow(10, 12 - std::ceil(std::log10(sum)));
    return digits >= 1 && digits <= 1e22 ? std::round(sum * digits) / digits : sum;
  }

  /// Returns how many more results of a source, up to `most`, keep within a budget and within the limit on
  /// results.
  [[nodiscard]] int affordable(int source, int most, double budget) const {
    Account after = *this;
    int count = 0;
    for (; count < most; ++count) {
      after.charge(source, 1);
      if (after.spent() > budget || after.num_results() > limits::kObservations) break;
    }
    return count;
  }

 private:
  std::vector<double> prices_;
  std::vector<double> counts_;
};

}  // namespace mtbo
