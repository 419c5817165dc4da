#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "mtbo/errors.h"
#include "mtbo/results.h"

/// This is the regression gate. docs/reference.md has its rules, and docs/results.md its error rates.
namespace mtbo {

/// The verdicts rise in precedence, and the worst cell decides a comparison.
enum class Verdict : std::uint8_t { kPass, kInconclusive, kMissing, kRegression };

/// Returns the word that `mtbo compare` prints.
std::string name_of(Verdict verdict);

/// A pairing holds the baseline's and the candidate's runs of one method in one scenario, paired by seed.
struct Pairing {
  /// Each difference is the candidate's final score minus the baseline's.
  std::vector<double> differences{};
  /// These count the seeds whose recommendation is infeasible only for the candidate, and only for the
  /// baseline.
  int newly_infeasible = 0;
  int newly_feasible = 0;
  /// This counts the runs that the baseline finished and the candidate failed.
  int newly_failed = 0;
  int missing = 0;
  double margin = 0;
  /// This counts the runs that the baseline failed, which have no pair.
  int baseline_failed = 0;
  /// These count the seeds whose recommendation is harmful only for the candidate, and only for the baseline.
  int newly_harmful = 0;
  int newly_harmless = 0;
};

struct Judgement {
  Verdict verdict = Verdict::kPass;
  /// The mean difference has one-sided 95% bounds, of which the lower decides a pass.
  Estimate difference{};
  /// This many seeds in all would settle an inconclusive cell. It is 0 if that cannot be estimated.
  int seeds_needed = 0;
  std::string reason{};
};

struct ComparedCell {
  std::string scenario;
  std::string method;
  Pairing pairing{};
  Judgement judgement{};
  /// The scores are means over the paired seeds.
  double baseline_score = kNaN;
  double candidate_score = kNaN;
  /// This is the candidate's CPU time divided by the baseline's.
  double cpu_ratio = kNaN;
};

struct Comparison {
  std::vector<ComparedCell> cells{};
  Verdict verdict = Verdict::kPass;
  Texts notes{};
};

struct GateOptions {
  /// This is the loss of score to tolerate. It replaces each scenario's own margin.
  std::optional<double> margin{};

  /// Throws InputError if an option is out of range.
  void validate() const;
};

/// Throws InputError, naming the difference, if the two studies differ in worlds, budgets or scenario
/// versions.
Comparison compare(const Results& baseline, const Results& candidate, const GateOptions& options = {});

/// Compares two result folders, reading only their manifests, traces, failures and timings.
Comparison compare_folders(const std::filesystem::path& baseline, const std::filesystem::path& candidate,
                           const GateOptions& options = {});

}  // namespace mtbo
