#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "experiments/study/kind.h"

namespace mtbo {

/// The columns of the trace that statistics are made of, in the order of kMeasureNames.
enum Measure : std::uint8_t {
  kScore,
  kBestTested,
  kRecommended,
  kFeasible,
  kRegret,
  kNumOnline,
  kNumOffline,
  kCost,
  kNormalizedScore,
  kOnlineRegret,
  kNumMeasures
};
inline constexpr std::array<const char*, kNumMeasures> kMeasureNames{
    "score",      "best_tested", "recommended", "recommended_feasible", "regret",
    "num_online", "num_offline", "cost",        "normalized_score",     "online_regret"};

/// NaN where the trace is empty.
inline double measure_of(const TracePoint& point, Measure measure) {
  const double feasible =
      point.recommended_feasible ? static_cast<double>(*point.recommended_feasible) : kNaN;
  return std::array{point.score,        point.best_tested, point.recommended,
                    feasible,           point.regret,      point.num_online,
                    point.num_offline,  point.cost,        point.normalized_score,
                    point.online_regret}[measure];
}

/// The round of an observation, under a name that no parameter has.
inline constexpr const char* kRoundColumn = "run.round";

/// Gives the trace its costs and online regret, and the observations their rounds.
void add_spending(const Problem& problem, const WorldFacts& world, double penalty, Table& observations,
                  std::vector<TracePoint>& trace);

using RunPairs = std::vector<std::pair<const RunResult*, const RunResult*>>;
/// The runs of the seeds that both finished.
RunPairs paired(const MethodResults& first, const MethodResults& second);

inline bool has_cost_budget(const StoredCell& cell) {
  return std::ranges::any_of(cell.methods,
                             [&](const StoredMethod& method) { return !cell.last_round(method); });
}

/// costs, spending and equal_cost.
Tables cost_statistics(const Manifest& manifest, const std::vector<CellResults>& cells);
/// To the section of each cell.
void add_costs(const StoredTables& stored, std::vector<Section>& sections);
/// Of a sweep of a simulator's quality and price: one for each method.
std::vector<Figure> gain_maps(const StoredTables& stored);

/// Those, and by file name: summary, comparisons, ranks, savings and correlation. docs/reference.md defines
/// their columns.
Tables optimization_statistics(const Manifest& manifest, const std::vector<CellResults>& cells);

std::vector<Section> optimization_sections(const StoredTables& stored);
/// What only several cells together show; it has no figures if there is one cell.
Section overview_section(const StoredTables& stored);

}  // namespace mtbo
