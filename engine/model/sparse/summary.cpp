#include "engine/model/sparse/summary.h"

#include <algorithm>
#include <set>

#include "engine/model/gp/gaussian_process.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

constexpr int kMostInducing = 2000;
constexpr int kLeastInducing = 400;
// Up to this many of the highest rows, and of the lowest, become inducing points, since a search needs the
// most detail there.
constexpr int kExtremes = 50;

// Returns a source's rows, with those at online arms first and any extreme values next. After that the
// batches take turns, so that a small batch is not lost beside a large one.
std::vector<Row> by_priority(const Dataset& data, const Task& source, int extremes) {
  std::set<Point> online;
  for (const Row& row : data.rows) {
    if (source.source == Source::kOffline && data.source(row) == Source::kOnline) online.insert(row.point);
  }
  std::vector<int> order = permutation(data.size(), RandomStream(0).child("summary"));
  std::erase_if(order, [&](int i) { return !data.tasks[data.rows[i].task].shares_source(source); });
  std::vector<int> turns(data.num_tasks());
  std::vector<int> ranks(data.size());
  for (const int i : order) ranks[i] = online.erase(data.rows[i].point) > 0 ? -2 : turns[data.rows[i].task]++;
  std::vector<int> by_value = order;
  std::ranges::stable_sort(by_value, {}, [&](int i) { return data.rows[i].value; });
  for (int k = 0; k < extremes; ++k) {
    for (const int i : {by_value[k], by_value.rbegin()[k]}) ranks[i] = std::min(ranks[i], 0);
  }
  std::ranges::stable_sort(order, {}, [&](int i) { return ranks[i]; });
  return data.select(order).rows;
}

// Returns candidate inducing points in order of priority. Online arms that the simulator has not run get a
// row with huge noise, so that the summary keeps the simulator's predictions where its bias is learned.
std::vector<Row> candidates_to_induce(const Dataset& data, const Task& source, int count,
                                      const Hyperparameters& hyperparameters) {
  std::vector<Row> rows = by_priority(data, source, std::min(kExtremes, count / 8));
  if (source.source == Source::kOnline) return rows;
  std::set<Point> present;
  for (const Row& row : rows) present.insert(row.point);
  const int task = std::ranges::min_element(rows, {}, &Row::task)->task;
  std::vector<Row> added;
  for (const int i : data.indices(Source::kOnline)) {
    if (3 * std::ssize(added) < count && present.insert(data.rows[i].point).second)
      added.push_back(
          {data.rows[i].point, task, hyperparameters.tasks[task].mean, 100 * hyperparameters.variance(task)});
  }
  rows.insert(rows.begin(), added.begin(), added.end());
  return rows;
}

// Returns whether `count` inducing points suffice: given exact values at the first `count` rows, the
// posterior variance at later rows must be far below their noise variance.
bool is_enough(const Dataset& data, const std::vector<Row>& rows, int count,
               const Hyperparameters& hyperparameters) {
  constexpr int kProbes = 64;
  Dataset inducing{data.dimensions, data.tasks, {rows.begin(), rows.begin() + count}};
  for (Row& row : inducing.rows) row.noise_variance = 0;
  const GaussianProcess process(std::move(inducing), hyperparameters);
  double share = 0;
  for (const Row& row : std::span(rows).last(kProbes)) {
    share += square(process.predict(row.point, row.task).sd) /
             hyperparameters.tasks[row.task].noise_variance(row.noise_variance);
  }
  return share < 0.02 * kProbes;
}

int count_rows(const Dataset& data, const Task& source) {
  return static_cast<int>(std::ranges::count_if(
      data.rows, [&](const Row& row) { return data.tasks[row.task].shares_source(source); }));
}

Dataset with_rows_of(Dataset data, const Task& source, std::vector<Row> rows) {
  std::erase_if(data.rows, [&](const Row& row) { return data.tasks[row.task].shares_source(source); });
  std::ranges::stable_sort(rows, {}, &Row::task);
  data.rows.insert(data.rows.end(), rows.begin(), rows.end());
  return data;
}

Dataset with_summary(const Dataset& data, const Task& source, Summary summary) {
  Dataset result = with_rows_of(data, source, std::move(summary.rows));
  const auto noise = std::make_shared<const SummaryNoise>(std::move(summary.noise));
  for (Task& task : result.tasks) {
    if (task.shares_source(source)) task.summary = noise;
  }
  return result;
}

}  // namespace

std::vector<Task> cheap_sources(const Dataset& data) {
  std::vector<Task> sources;
  for (const int simulator : data.simulators()) sources.push_back({Source::kOffline, 0, simulator});
  if (sources.empty()) sources.emplace_back();
  return sources;
}

Dataset with_sample_of(const Dataset& data, const Task& source, int count) {
  std::vector<Row> rows = by_priority(data, source, 0);
  rows.resize(count);
  return with_rows_of(data, source, std::move(rows));
}

Dataset with_summary_of(const Dataset& data, const Task& source, int count,
                        const Hyperparameters& hyperparameters) {
  return with_summary(data, source,
                      MTBO_WIDE(summarize_rows)(candidates_to_induce(data, source, count, hyperparameters),
                                                count, hyperparameters));
}

Dataset summarized_by(const Dataset& data, const Hyperparameters& hyperparameters, int count) {
  Dataset result = data;
  for (const Task& source : cheap_sources(data)) {
    if (4 * count_rows(data, source) > 5 * count)
      result = with_summary_of(result, source, count, hyperparameters);
  }
  return result;
}

Dataset summarized(const Dataset& data, const Hyperparameters& hyperparameters, int most_exact) {
  const bool is_one_source = data.simulators().empty();
  if (data.size() <= (is_one_source ? kMostExactRows : most_exact)) return data;
  const std::vector<Task> sources = cheap_sources(data);
  const int room = std::min(kMostInducing, most_exact - (is_one_source ? 0 : data.count(Source::kOnline)));
  const int most = std::max(kLeastInducing, room / static_cast<int>(sources.size()));
  Dataset result = data;
  for (const Task& source : sources) {
    if (count_rows(data, source) <= most) continue;
    const std::vector<Row> rows = candidates_to_induce(data, source, most, hyperparameters);
    int count = std::max(kLeastInducing, most / 4);
    while (count < most && !is_enough(data, rows, count, hyperparameters)) count = std::min(2 * count, most);
    result = with_summary(result, source, MTBO_WIDE(summarize_rows)(rows, count, hyperparameters));
  }
  return result;
}

}  // namespace mtbo
