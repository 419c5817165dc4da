#pragma once

#include <memory>
#include <optional>

#include "experiments/embedding/basics.h"
#include "mtbo/advisor.h"

namespace mtbo::embedding {

/// A model of the built-in methods, fitted to an experiment's rows as `fit` reads them. Arms are in
/// the parameters' own units.
class FittedModel {
 public:
  /// `options` is a JSON map of a method's model keys. Rows that are left out are reported to `control`.
  FittedModel(const Experiment& experiment, const std::string& options, int seed, const Control& control);

  [[nodiscard]] const Problem& problem() const;
  /// Returns the mean and the sd of each arm.
  [[nodiscard]] Rows predict(const Rows& arms, const std::string& metric, const std::string& source) const;
  [[nodiscard]] Rows covariance(const Rows& arms, const std::string& metric,
                                const std::vector<std::string>& sources) const;
  [[nodiscard]] std::vector<double> feasibility(const Rows& arms) const;
  [[nodiscard]] std::optional<std::string> recommend() const;
  [[nodiscard]] Texts shortlist(int size) const;
  [[nodiscard]] double correlation() const;
  /// Returns a metric's lengthscale for each parameter. It is NaN for a fixed one, and the shortest of its
  /// labels' for a choice.
  [[nodiscard]] std::vector<double> lengthscales(const std::string& metric) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace mtbo::embedding
