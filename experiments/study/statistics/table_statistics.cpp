#include "experiments/study/statistics/table_statistics.h"

#include <cmath>

#include "experiments/study/statistics/sample.h"

namespace mtbo {
namespace {

double relative_error(Values estimates, Values truths) {
  double sum = 0;
  for (std::size_t i = 0; i < truths.size(); ++i) sum += square(estimates[i] - truths[i]);
  return sum / static_cast<double>(truths.size()) / square(standard_deviation(truths));
}

std::vector<double> by_group(const Table& table, const std::string& column, const Statistic& statistic) {
  std::vector<double> values;
  for (const Table& rows : table.split_by({column})) values.push_back(statistic(rows));
  return values;
}

double against_first_batch(const Table& rows, double (*compare)(Values later, Values first)) {
  const std::vector<double> first = rows.where("trial_index", 0).numbers("offline");
  const std::vector<double> values = by_group(
      rows, "trial_index", [&](const Table& batch) { return compare(batch.numbers("offline"), first); });
  return values.empty() ? kNaN : mean_of(Values(values).subspan(1));
}

}  // namespace

Estimate over_seeds(const Table& table, const Statistic& statistic, int num_worlds) {
  Sample sample(num_worlds);
  for (const Table& rows : table.split_by({"seed"}))
    sample.add(static_cast<int>(rows.number("seed")), statistic(rows));
  return sample.mean();
}

Statistic over_metrics(Statistic statistic) {
  return [statistic = std::move(statistic)](const Table& rows) {
    return mean_of(by_group(rows, "metric_name", statistic));
  };
}

Statistic mean_in(std::string column) {
  return [column = std::move(column)](const Table& rows) { return mean_of(rows.numbers(column)); };
}

double bias_slope(const Table& rows) {
  return fit_line(rows.numbers("offline"), rows.numbers("online")).slope;
}

double bias_rho2(const Table& rows) {
  return square(correlation(rows.numbers("offline"), rows.numbers("online")));
}

double bias_size(const Table& rows) {
  return std::sqrt(relative_error(rows.numbers("offline"), rows.numbers("online")));
}

double drift_linearity(const Table& rows) {
  return against_first_batch(rows,
                             [](Values later, Values first) { return square(correlation(later, first)); });
}

double drift_size(const Table& rows) {
  return against_first_batch(
      rows, [](Values later, Values first) { return std::sqrt(relative_error(later, first)); });
}

double drift_explained(const Table& rows) {
  return against_first_batch(rows, [](Values later, Values first) {
    const Line line = fit_line(first, later);
    std::vector<double> fitted;
    for (const double value : first) fitted.push_back(line.intercept + line.slope * value);
    const double difference = relative_error(first, later);
    return difference > 0 ? 1 - relative_error(fitted, later) / difference : 0;
  });
}

double prediction_error(const Table& rows) {
  return relative_error(rows.numbers("predicted"), rows.numbers("true_value"));
}

double prediction_coverage(const Table& rows) { return coverage_within(rows, kZ95); }

double coverage_within(const Table& rows, double width) {
  std::vector<double> covered;
  for (std::size_t row = 0; row < rows.rows.size(); ++row) {
    const double error = rows.number("predicted", row) - rows.number("true_value", row);
    covered.push_back(std::abs(error) <= width * rows.number("sd", row) ? 1 : 0);
  }
  return mean_of(covered);
}

}  // namespace mtbo
