#pragma once

#include <functional>
#include <vector>

#include "engine/numerics/statistics.h"
#include "mtbo/table.h"

/// Reports and claims share these statistics of stored rows. Each takes the rows of one seed and one metric,
/// unless it says otherwise.
namespace mtbo {

using Statistic = std::function<double(const Table&)>;

/// Returns the mean of a statistic over the seeds of a table, with its 95% interval as a Sample gives it.
Estimate over_seeds(const Table& table, const Statistic& statistic, int num_worlds);
/// Returns the mean of a statistic over the metrics of a table.
Statistic over_metrics(Statistic statistic);
Statistic mean_in(std::string column);

/// From bias.csv, these return the slope of online on offline values, their squared correlation, and their
/// root mean square difference divided by the sd of the online values.
double bias_slope(const Table& rows);
double bias_rho2(const Table& rows);
double bias_size(const Table& rows);

/// From drift.csv, these compare each later batch with the first, and return the mean squared correlation and
/// the mean of the root mean square difference divided by the sd of the first batch.
double drift_linearity(const Table& rows);
double drift_size(const Table& rows);
/// Returns the share of the squared difference between batches that a line explains, or 0 if they do not
/// differ.
double drift_explained(const Table& rows);

/// For one model in cross_validation.csv, these return the squared error divided by the variance of the
/// truth, and the share of true values inside their 95% interval.
double prediction_error(const Table& rows);
double prediction_coverage(const Table& rows);
/// Returns the share of true values within `width` sds of their prediction.
double coverage_within(const Table& rows, double width);

}  // namespace mtbo
