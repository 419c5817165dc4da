#pragma once

#include <span>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/model/gp/hyperparameters.h"
#include "engine/numerics/simd/panel_matrix.h"

namespace mtbo {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE

/// Holds a list of points, each with its task.
struct Sites {
  Sites() = default;
  explicit Sites(std::span<const Row> rows);
  Sites(std::span<const Point> points, std::vector<int> their_tasks);

  [[nodiscard]] int size() const { return static_cast<int>(tasks.size()); }

  /// The coordinates of one point follow those of the point before.
  std::vector<double> coordinates;
  std::vector<int> tasks;
};

/// Returns the prior covariances of the noiseless values, with a row for each site of `first`.
PanelMatrix prior_covariances(const Hyperparameters& hyperparameters, const Sites& first,
                              const Sites& second);

/// Returns the part of a row's noise variance that is independent of every other row.
inline double own_noise(const Row& row, const TaskTerms& terms) {
  return terms.noise_variance(row.place_in_summary < 0 ? row.noise_variance : 0);
}

/// Adds the correlated noise of the inducing points to the lower triangle of `covariance`.
void add_summary_noise(const Dataset& data, PanelMatrix& covariance);

MTBO_END_WIDE
}  // namespace mtbo
