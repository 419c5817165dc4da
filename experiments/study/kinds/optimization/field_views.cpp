// This file makes the two usual views across scenarios: COCO's share of targets, and Demšar's critical
// difference.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "experiments/study/kinds/optimization/parts.h"
#include "experiments/study/study_page.h"

namespace mtbo {
namespace {

constexpr int kTargets = 20;
constexpr int kTargetSteps = 30;

// The targets are regrets from 79% down to 1% of the best known score, spaced evenly in the logarithm.
double share_of_targets(double normalized_score) {
  if (normalized_score >= 1) return 1;
  return std::clamp(std::floor(-10 * std::log10(1 - normalized_score) + 1e-9) / kTargets, 0.0, 1.0);
}

Texts methods_in_every_cell(const Manifest& manifest) {
  Texts labels;
  for (const StoredMethod& method : manifest.cells[0].methods) {
    if (std::ranges::all_of(manifest.cells,
                            [&](const StoredCell& cell) { return cell.find(method.label) != nullptr; }))
      labels.push_back(method.label);
  }
  return labels;
}

}  // namespace

Table target_statistics(const Manifest& manifest, const std::vector<CellResults>& cells) {
  Table table{manifest.columns({"method", "cost", "share"})};
  double least = kInfinity;
  double most = 0;
  for (const CellResults& cell : cells) {
    for (const MethodResults& method : cell.methods) {
      for (const RunResult& run : method.runs) {
        least = std::fmin(least, run.trace.front().cost / cell.problem.online_cost);
        most = std::fmax(most, run.trace.back().cost / cell.problem.online_cost);
      }
    }
  }
  for (std::size_t c = 0; c < cells.size() && cells.size() > 1 && most > 0; ++c) {
    for (const MethodResults& method : cells[c].methods) {
      for (int step = 0; step <= kTargetSteps && !method.runs.empty(); ++step) {
        const double cost = least * std::pow(most / least, 1.0 * step / kTargetSteps);
        double sum = 0;
        for (const RunResult& run : method.runs) {
          double best = 0;
          for (const TracePoint& point : run.trace) {
            if (point.cost <= cost * cells[c].problem.online_cost * (1 + 1e-9))
              best = std::fmax(best, point.normalized_score);
          }
          sum += share_of_targets(best);
        }
        table.add(manifest.cells[c].key(),
                  {method.label, cost, sum / static_cast<double>(method.runs.size())});
      }
    }
  }
  return table;
}

Figure targets_reached(const StoredTables& stored) {
  Figure figure{.name = "targets",
                .title = "Targets reached, across scenarios",
                .x_label = "cost spent, in online tests",
                .y_label = "share of targets",
                .caption =
                    "Higher and further left is better. As in the COCO benchmarks, each run has 20 targets, "
                    "which are regrets from 79% down to 1% of the best known score. A target counts from the "
                    "first recommendation that reaches it.",
                .log_x = true};
  const Table table = stored.read("targets");
  for (const std::string& label : methods_in_every_cell(stored.manifest)) {
    Series& series = figure.series.emplace_back(Series{label});
    for (const Table& rows : table.where("method", label).split_by({"cost"}))
      series.marks.push_back({rows.number("cost"), {mean_of(rows.numbers("share"))}});
  }
  return figure;
}

Figure critical_difference(const StoredTables& stored) {
  const Texts labels = methods_in_every_cell(stored.manifest);
  std::vector<std::pair<double, std::string>> ranks;
  for (const std::string& label : labels) ranks.emplace_back(0, label);
  double scenarios = 0;
  for (const Table& summary : stored.by_cell("summary")) {
    const Table rows = summary.where("measure", "score");
    std::vector<double> scores;
    for (const std::string& label : labels)
      scores.push_back(rows.where("method", label).numbers("mean").back());
    if (std::isnan(mean_of(scores))) continue;
    ++scenarios;
    for (std::size_t m = 0; m < labels.size(); ++m) ranks[m].first += rank_among(scores, scores[m]);
  }
  if (labels.size() < 2 || scenarios < 2) return {};
  const auto count = static_cast<double>(labels.size());
  const double critical = normal_range_quantile(0.95, static_cast<int>(count)) *
                          std::sqrt(count * (count + 1) / (12 * scenarios));
  Figure figure{"critical_difference", fmt::format("Critical difference: {:.2f}", critical), "",
                fmt::format("rank by mean score, over {} scenarios (1 is best)", scenarios),
                "Methods are ranked by their mean score in each scenario. Nemenyi's test at 5% does not tell "
                "apart those "
                "that a bar joins (Demšar 2006)."};
  std::ranges::stable_sort(ranks, {}, [](const auto& entry) { return entry.first; });
  for (auto& [rank, label] : ranks) figure.add_category(label, {rank /= scenarios});
  for (std::size_t first = 0, last = 0; first < ranks.size(); ++first) {
    const std::size_t before = last = std::max(last, first);
    while (last + 1 < ranks.size() && ranks[last + 1].first - ranks[first].first < critical) ++last;
    if (last > before) figure.ties.emplace_back(ranks[first].first, ranks[last].first);
  }
  return figure;
}

}  // namespace mtbo
