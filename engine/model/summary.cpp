#include "engine/model/summary.h"

#include <algorithm>
#include <set>

#include "engine/model/gaussian_process.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

constexpr int kMostInducing = 2000;
constexpr int kLeastInducing = 400;
constexpr int kRowsInSample = 800;
// Of the highest values and of the lowest, where a search needs the most detail.
constexpr int kExtremes = 50;

// Whose rows may be approximated: each simulator, or else the only source.
std::vector<Task> cheap_sources(const Dataset& data) {
  std::vector<Task> sources;
  for (const int simulator : data.simulators()) sources.push_back({Source::kOffline, 0, simulator});
  if (sources.empty()) sources.emplace_back();
  return sources;
}

Dataset exact_part(const Dataset& data) {
  return data.select(data.simulators().empty() ? std::vector<int>() : data.indices(Source::kOnline));
}

// First the rows of online arms, and the extremes if asked for. Then the batches take turns, so that a small
// one is not lost beside a large one.
std::vector<Row> by_priority(const Dataset& data, const Task& source, int extremes) {
  std::set<Point> online;
  for (const Row& row : exact_part(data).rows) online.insert(row.point);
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

// Whether exact values at the first `count` rows would leave the later ones far less doubt than their noise.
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

}  // namespace

Dataset sample_if_large(const Dataset& data) {
  if (data.size() <= kMostExactRows) return data;
  Dataset sample = exact_part(data);
  const std::vector<Task> sources = cheap_sources(data);
  for (const Task& source : sources) {
    const std::vector<Row> rows = by_priority(data, source, 0);
    const auto count =
        std::min(std::ssize(rows), std::max<std::ptrdiff_t>(200, kRowsInSample / std::ssize(sources)));
    sample.rows.insert(sample.rows.end(), rows.begin(), rows.begin() + count);
  }
  return sample;
}

Dataset summarized(const Dataset& data, const Hyperparameters& hyperparameters, int most_exact) {
  if (data.size() <= (data.simulators().empty() ? kMostExactRows : most_exact)) return data;
  Dataset result = exact_part(data);
  const std::vector<Task> sources = cheap_sources(data);
  const int most = std::max(
      kLeastInducing, std::min(kMostInducing, most_exact - result.size()) / static_cast<int>(sources.size()));
  for (const Task& source : sources) {
    const bool is_large = std::ranges::count_if(data.rows, [&](const Row& row) {
                            return data.tasks[row.task].shares_source(source);
                          }) > most;
    std::vector<Row> rows = by_priority(data, source, is_large ? kExtremes : 0);
    if (is_large) {
      int count = std::max(kLeastInducing, most / 4);
      while (count < most && !is_enough(data, rows, count, hyperparameters))
        count = std::min(2 * count, most);
      Summary summary = MTBO_WIDE(summarize_rows)(rows, count, hyperparameters);
      rows.resize(count);
      for (int i = 0; i < count; ++i) {
        rows[i].value = summary.values[i];
        rows[i].place_in_summary = i;
      }
      const auto noise = std::make_shared<const SummaryNoise>(std::move(summary.noise));
      for (Task& task : result.tasks) {
        if (task.shares_source(source)) task.summary = noise;
      }
    }
    std::ranges::stable_sort(rows, {}, &Row::task);
    result.rows.insert(result.rows.end(), rows.begin(), rows.end());
  }
  return result;
}

}  // namespace mtbo
