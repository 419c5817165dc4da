#pragma once

#include <span>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/model/gp/hyperparameters.h"
#include "engine/numerics/simd/panel_matrix.h"

namespace mtbo {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE

/// Points in tasks.
struct Sites {
  Sites() = default;
  explicit Sites(std::span<const Row> rows);
  Sites(std::span<const Point> points, std::vector<int> their_tasks);

  [[nodiscard]] int size() const { return static_cast<int>(tasks.size()); }

  /// One point after another.
  std::vector<double> coordinates;
  std::vector<int> tasks;
};

/// Of the noiseless values, with a row for each of `first`.
PanelMatrix prior_covariances(const Hyperparameters& hyperparameters, const Sites& first,
                              const Sites& second);

/// The variance that a row shares with no other.
inline double own_noise(const Row& row, const TaskTerms& terms) {
  return terms.noise_variance(row.place_in_summary < 0 ? row.noise_variance : 0);
}

/// To the lower triangle.
void add_summary_noise(const Dataset& data, PanelMatrix& covariance);

MTBO_END_WIDE
}  // namespace mtbo
