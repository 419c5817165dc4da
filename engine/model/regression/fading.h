#pragma once

/// A young arm's result differs from its long-run value by effects that fade exponentially. Their time
/// constants are not known, so there is one kernel term for each of several, with a fitted size.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/numerics/matrix.h"

namespace mtbo {

inline constexpr std::array kFadingDays{2.0, 6.0, 18.0};

inline bool has_ages(const std::vector<Row>& rows) {
  return std::ranges::any_of(rows, [](const Row& row) { return row.to_day > 0; });
}

/// Returns the mean of exp(-age / days) over the days of each row. It is 0 for a row of the long run.
inline Vector fading_of(const std::vector<Row>& rows, double days) {
  Vector shares = Vector::Zero(std::ssize(rows));
  for (int i = 0; i < shares.size(); ++i) {
    const Row& row = rows[i];
    if (row.to_day > 0)
      shares[i] = (std::exp(-row.from_day / days) - std::exp(-row.to_day / days)) * days /
                  (row.to_day - row.from_day);
  }
  return shares;
}

/// Returns a term for each time constant. `similarity` is the covariance of the rows' effects at age 0.
inline std::vector<Matrix> fading_terms(const std::vector<Row>& rows, const Matrix& similarity) {
  std::vector<Matrix> terms;
  terms.reserve(kFadingDays.size());
  for (const double days : kFadingDays) {
    const Vector shares = fading_of(rows, days);
    terms.emplace_back(shares.lazyProduct(shares.transpose()).cwiseProduct(similarity));
  }
  return terms;
}

}  // namespace mtbo
