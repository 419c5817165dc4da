#pragma once

/// Large data. A cheap source is replaced by some of its rows, the inducing points, with values and
/// correlated noise that say what all its rows say of them. This is the FITC approximation (Snelson and
/// Ghahramani 2006), in which the other rows are independent given those. Online rows stay exact.

#include <span>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/model/gp/hyperparameters.h"
#include "engine/numerics/vector_width.h"

namespace mtbo {

/// A method's GP is exact up to this many rows.
inline constexpr int kMostExactRows = 3000;

/// Those whose rows may be approximated: each simulator, or else the only source.
std::vector<Task> cheap_sources(const Dataset& data);

/// Both leave `count` rows of a source that has more, with some of every batch: as they are, or as its
/// summary.
Dataset with_sample_of(const Dataset& data, const Task& source, int count);
Dataset with_summary_of(const Dataset& data, const Task& source, int count,
                        const Hyperparameters& hyperparameters);

/// `data` itself up to `most_exact` rows. Without a simulator, its one source is summarized above
/// kMostExactRows. The result serves any hyperparameters near those given. Throws
/// NumericalError.
Dataset summarized(const Dataset& data, const Hyperparameters& hyperparameters,
                   int most_exact = kMostExactRows);

struct Summary {
  std::vector<Row> rows;
  SummaryNoise noise;
};

/// Of the rows of one source, by the first `count` of them.
MTBO_DECLARE_WIDE(Summary summarize_rows(std::span<const Row> rows, int count,
                                         const Hyperparameters& hyperparameters))

}  // namespace mtbo
