#pragma once

#include <optional>
#include <string>
#include <vector>

#include "experiments/base/files.h"
#include "experiments/base/table.h"
#include "experiments/study/gate/verdict.h"

namespace mtbo {

struct ComparedCell {
  std::string scenario;
  std::string method;
  Pairing pairing{};
  Judgement judgement{};
  /// Means over the paired seeds.
  double baseline_score = kNaN;
  double candidate_score = kNaN;
  /// The candidate's CPU time over the baseline's.
  double cpu_ratio = kNaN;
};

struct Comparison {
  std::vector<ComparedCell> cells;
  Verdict verdict = Verdict::kPass;
  Texts notes;
};

/// Reads only each folder's manifest, trace, failures and timings. Throws InputError, naming the
/// difference, if their worlds, budgets or scenario versions differ.
Comparison compare_folders(const Path& baseline, const Path& candidate, std::optional<double> margin);

}  // namespace mtbo
