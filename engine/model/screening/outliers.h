#pragma once

#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/model/model_options.h"
#include "mtbo/random_stream.h"

namespace mtbo {

/// Rows are screened under this model of one source.
inline const ModelOptions kScreenModel{.tasks = TaskKernel::kOnlineOnly,
                                       .kernel = Kernel::kMatern52,
                                       .prior = LengthscalePrior::kLogNormal,
                                       .restarts = 1};

struct Outlier {
  /// This indexes the rows that were screened.
  int index = 0;
  /// This is what the other rows predict in its place.
  double expected = 0;
};

struct Screening {
  std::vector<Outlier> outliers{};
  /// Each row has its log density given the other rows, as a regular row or an outlier. It is NaN if the
  /// row's source has too few distinct values.
  std::vector<double> log_densities{};
};

/// Finds the rows that are far more likely to be outliers than regular. A regular row is a GP of its source
/// plus a Student t error. One row in a hundred is an outlier, by an amount whose logarithm is uniform.
///
/// Rows that confirm each other are kept unless they would drown the rest: neighbours, the same arm twice, or
/// the members of a heavy tail. They may lie much further out on the better side, which `sign` gives if it is
/// not 0. An online row is also kept if a simulator predicts it.
Screening screen_rows(const Dataset& data, double sign, RandomStream random);

}  // namespace mtbo
