#pragma once

/// In large data, a cheap source is replaced by some of its rows, the inducing points. Their values and
/// correlated noise carry what all the source's rows imply about those points. This is the FITC approximation
/// (Snelson and Ghahramani 2006), in which the other rows are independent given the inducing points. Online
/// rows stay exact if there is a simulator.

#include <span>
#include <vector>

#include "engine/evidence/dataset.h"
#include "engine/model/gp/hyperparameters.h"
#include "engine/numerics/vector_width.h"

namespace mtbo {

/// A method's GP is exact up to this many rows.
inline constexpr int kMostExactRows = 3000;

/// Returns the sources whose rows may be approximated: each simulator, or else the only source.
std::vector<Task> cheap_sources(const Dataset& data);

/// These two reduce a source with more than `count` rows to `count`, taken from all its batches. The first
/// keeps a sample of the rows unchanged, and the second makes inducing points that summarize all of them.
Dataset with_sample_of(const Dataset& data, const Task& source, int count);
Dataset with_summary_of(const Dataset& data, const Task& source, int count,
                        const Hyperparameters& hyperparameters);

/// Returns `data` with its large cheap sources summarized, or unchanged if it has at most `most_exact` rows.
/// Without a simulator, the limit is kMostExactRows instead. The result stays valid for hyperparameters near
/// those given. Throws NumericalError if a factorization fails.
Dataset summarized(const Dataset& data, const Hyperparameters& hyperparameters,
                   int most_exact = kMostExactRows);

/// Returns `data` with `count` inducing points in place of each cheap source that has clearly more rows.
Dataset summarized_by(const Dataset& data, const Hyperparameters& hyperparameters, int count);

struct Summary {
  std::vector<Row> rows;
  SummaryNoise noise;
};

/// Summarizes the rows of one source, with the first `count` of them as the inducing points.
MTBO_DECLARE_WIDE(Summary summarize_rows(std::span<const Row> rows, int count,
                                         const Hyperparameters& hyperparameters))

}  // namespace mtbo
