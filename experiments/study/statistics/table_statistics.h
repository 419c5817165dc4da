#pragma once

#include <functional>
#include <vector>

#include "engine/numerics/statistics.h"
#include "mtbo/table.h"

/// Statistics of stored rows, which reports and claims share. Each takes the rows of one seed and
/// one metric, unless it says otherwise.
namespace mtbo {

using Statistic = std::function<double(const Table&)>;

/// The mean of a statistic over the seeds of a table, with its 95% interval as a Sample gives it.
Estimate over_seeds(const Table& table, const Statistic& statistic, int num_worlds);
/// The mean of a statistic over the metrics of a table.
Statistic over_metrics(Statistic statistic);
Statistic mean_in(std::string column);

/// Of bias.csv: the slope of online on offline; the squared correlation; and the root mean square
/// difference over the sd of the online values.
double bias_slope(const Table& rows);
double bias_rho2(const Table& rows);
double bias_size(const Table& rows);

/// Of drift.csv, averaged over later batches against the first: the squared correlation, and the
/// root mean square difference over the sd of the first.
double drift_linearity(const Table& rows);
double drift_size(const Table& rows);
/// Likewise, the share of their squared difference that a line explains; 0 if they do not differ.
double drift_explained(const Table& rows);

/// Of one model in cross_validation.csv: the squared error against the truth over the truth's
/// variance, and the share of true values inside their 95% interval.
double prediction_error(const Table& rows);
double prediction_coverage(const Table& rows);
/// The same for intervals of so many sds to either side.
double coverage_within(const Table& rows, double width);

}  // namespace mtbo
