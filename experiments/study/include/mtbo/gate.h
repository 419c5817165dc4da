#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mtbo/errors.h"
#include "mtbo/results.h"

/// The regression gate. docs/reference.md has its rules, and docs/results.md its error rates.
namespace mtbo {

/// Rising in precedence: the worst cell decides a comparison.
enum class Verdict : std::uint8_t { kPass, kInconclusive, kMissing, kRegression };

/// The word that `mtbo compare` prints.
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
  /// Runs that the baseline failed, which have no pair.
  int baseline_failed = 0;
};

struct Judgement {
  Verdict verdict = Verdict::kPass;
  /// With the one-sided 95% bounds, of which the lower decides a pass.
  Estimate difference{};
  /// In all, to settle an inconclusive cell; 0 if that cannot be told.
  int seeds_needed = 0;
  std::string reason{};
};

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
  std::vector<ComparedCell> cells{};
  Verdict verdict = Verdict::kPass;
  Texts notes{};
};

struct GateOptions {
  /// The loss of score to tolerate, in place of each scenario's own.
  std::optional<double> margin{};

  /// Throws InputError.
  void validate() const;
};

/// Throws InputError, naming the difference, if the two differ in worlds, budgets or scenario versions.
Comparison compare(const Results& baseline, const Results& candidate, const GateOptions& options = {});

/// The same from each folder's manifest, trace, failures and timings alone.
Comparison compare_folders(const std::filesystem::path& baseline, const std::filesystem::path& candidate,
                           const GateOptions& options = {});

}  // namespace mtbo
