#pragma once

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
  kNumMeasures
};
inline constexpr std::array<const char*, kNumMeasures> kMeasureNames{
    "score", "best_tested", "recommended", "recommended_feasible", "regret", "num_online", "num_offline"};

/// NaN where the trace is empty.
inline double measure_of(const TracePoint& point, Measure measure) {
  const double feasible =
      point.recommended_feasible ? static_cast<double>(*point.recommended_feasible) : kNaN;
  return std::array{point.score,  point.best_tested, point.recommended, feasible,
                    point.regret, point.num_online,  point.num_offline}[measure];
}

/// By file name: summary, comparisons, ranks, savings and correlation. docs/reference.md defines their
/// columns.
Tables optimization_statistics(const Manifest& manifest, const std::vector<CellResults>& cells);

std::vector<Section> optimization_sections(const StoredTables& stored);
/// What only several cells together show; it has no figures if there is one cell.
Section overview_section(const StoredTables& stored);

}  // namespace mtbo
