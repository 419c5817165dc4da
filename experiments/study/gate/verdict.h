#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/numerics/statistics.h"

namespace mtbo {

/// Rising in precedence: the worst cell decides a comparison.
enum class Verdict : std::uint8_t { kPass, kInconclusive, kMissing, kRegression };

std::string name_of(Verdict verdict);

/// One method in one scenario, paired by seed.
struct Pairing {
  /// The candidate's final score minus the baseline's.
  std::vector<double> differences{};
  /// Seeds whose recommendation is infeasible on that side alone.
  int newly_infeasible = 0;
  int newly_feasible = 0;
  /// Runs that the baseline finished and the candidate failed.
  int newly_failed = 0;
  int missing = 0;
  double margin = 0;
};

struct Judgement {
  Verdict verdict = Verdict::kPass;
  /// With the one-sided 95% bounds, of which the lower decides a pass.
  Estimate difference{};
  /// In all, to settle an inconclusive cell; 0 if that cannot be told.
  int seeds_needed = 0;
  std::string reason{};
};

/// `num_cells` is how many pairings the comparison has, which corrects the chance of a false alarm.
Judgement judge_pairing(const Pairing& pairing, int num_cells);

}  // namespace mtbo
