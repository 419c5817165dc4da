#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "experiments/store/manifest.h"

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

struct RunOutcome {
  int seed = 0;
  /// NaN where the trace is empty.
  std::vector<std::array<double, kNumMeasures>> rounds{};
  /// The method's last estimate; NaN if it gave none.
  double rho = 0;
};

struct MethodOutcomes {
  const StoredMethod* method = nullptr;
  /// The finished ones, by rising seed.
  std::vector<RunOutcome> runs{};
  int num_failed = 0;
};

struct CellOutcomes {
  const StoredCell* cell = nullptr;
  std::vector<MethodOutcomes> methods;

  /// A run without a feasible arm or a recommendation counts as the baseline, which breaks no
  /// constraint; dropping it would flatter the method. A negative round is the last.
  [[nodiscard]] double value(const RunOutcome& run, Measure measure, int round = -1) const;
  /// The first entry for the built-in method of that name, or nullptr.
  [[nodiscard]] const MethodOutcomes* named(const std::string& name) const;
};

void add_regret(Table& trace, double best_score);
RunOutcome outcome_of(const Table& trace, const Table& diagnostics, int seed);

/// The runs of the seeds that both finished.
std::vector<std::pair<const RunOutcome*, const RunOutcome*>> paired(const MethodOutcomes& first,
                                                                    const MethodOutcomes& second);

}  // namespace mtbo
