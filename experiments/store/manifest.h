#pragma once

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "experiments/base/json.h"
#include "experiments/base/settings.h"
#include "experiments/bench/survey.h"
#include "experiments/store/schema.h"
#include "experiments/store/seeds.h"

namespace mtbo {

/// This holds the digest of each file, by the name that the user gave.
using FileDigests = std::map<std::string, std::string>;

/// The conditions are all that a run depends on besides its method and its seed.
struct Conditions {
  Settings scenario{};
  Settings budget{};
  /// These settings are the key `study` and the keys of that kind of study.
  Settings study{};
  /// This is the scenario's version.
  int version = 1;
  FileDigests inputs{};
};

/// Returns the first difference that makes results incomparable, in words.
std::optional<std::string> difference(const Conditions& first, const Conditions& second,
                                      const std::string& first_name, const std::string& second_name);

/// A stamp identifies the code that is known to give a method's stored runs. It is no part of a folder's
/// identity.
struct Stamp {
  std::string program{};
  FileDigests files{};
};

struct StoredMethod {
  /// The label is empty in a study without methods.
  std::string label{};
  Settings settings{};
  int version = 1;
  FileDigests inputs{};
  Stamp stamp{};
  /// Each record of the method carries one of these digests, and new records carry the last.
  Texts digests{};
  /// The folder should hold a run for each of these seeds.
  std::vector<SeedRange> seeds{};
  /// A report that renames the method keeps its original label here. It is never stored.
  std::string identity{};
  /// If this is false, the method's runs list the simulators' initial design and are not charged for it.
  bool uses_simulators = true;

  [[nodiscard]] std::string name() const { return settings.text("name"); }
  /// Returns whether the method starts a program, whose behaviour can change without a trace in the stamp.
  [[nodiscard]] bool runs_a_command() const { return settings.find("command") != nullptr; }
};

/// A cell is one scenario at one point of the sweep.
struct StoredCell {
  std::string scenario{};
  Texts swept{};
  Conditions conditions{};
  double margin = 0;
  Survey survey{};
  /// This is true if the stored survey fails its check, and must be made again.
  bool survey_altered = false;
  std::vector<StoredMethod> methods{};
  /// A report may choose a baseline by its label. The choice is never stored.
  std::string chosen_baseline{};
  /// This is the user's code that is known to give the stored worlds. It is no part of the folder's identity.
  FileDigests files{};

  [[nodiscard]] const StoredMethod* find(const std::string& label) const;
  /// Returns the method that gains are measured against: the chosen one, or else the first `online_only`, or
  /// else null.
  [[nodiscard]] const StoredMethod* baseline() const;
  [[nodiscard]] int num_worlds() const { return static_cast<int>(survey.worlds.size()); }
  /// Returns the cell's values in the leading columns of a table.
  [[nodiscard]] Texts key() const;
  /// Returns the cell's budget with the method's own keys applied.
  [[nodiscard]] Settings budget_of(const StoredMethod& method) const;
  /// Returns nothing under a cost budget, whose runs differ in length.
  [[nodiscard]] std::optional<int> last_round(const StoredMethod& method) const;
};

struct ProgramName {
  std::string version{};
  std::string build{};
  std::string digest{};
  /// The width is 0 in folders that do not record it.
  int vector_bits = 0;
};

/// A manifest says what a result folder is meant to hold.
struct Manifest {
  ProgramName program{};
  std::string study{};
  /// The config of the latest `mtbo run` is kept for people to read.
  Json config{};
  Texts swept_keys{};
  std::vector<StoredCell> cells{};
  /// A table has the digest of its latest text, and during a write that of its previous text too, in case the
  /// process is killed.
  std::map<std::string, Texts> table_digests{};
  /// This is the version of the file that the manifest was read from.
  int format_version = kFormatVersion;
  /// If this is true, a report lists the methods in their own order, and not the best first. It is never
  /// stored.
  bool keeps_order = false;

  /// Returns the cell of the same key, or else one whose swept values are only spelled otherwise, as 0.1 and
  /// 0.10.
  [[nodiscard]] const StoredCell* find(const StoredCell& like) const;
  [[nodiscard]] std::string title(const StoredCell& cell) const;
  /// Returns the cell's title with the method's label, if it has one.
  [[nodiscard]] std::string title(const StoredCell& cell, const StoredMethod& method) const;
  /// Returns the column names `scenario`, the swept keys and `more`.
  [[nodiscard]] Texts columns(const Texts& more = {}) const;
};

/// Returns "label (key = value)", for people.
std::string cell_title(const std::string& label, const Texts& swept_keys, const Texts& swept);

/// Returns the score of a feasible arm with this true objective. A hypervolume is its own score.
inline double score_of_objective(const Problem& problem, const WorldFacts& world, double objective) {
  return problem.has_several_objectives() ? objective
                                          : problem.objective.sign() * (objective - world.baseline);
}

/// Returns whether a recommended arm with this true objective breaks a constraint or is worse than the status
/// quo.
inline bool is_harmful(const Problem& problem, const WorldFacts& world, double objective,
                       bool is_infeasible) {
  // The margin covers rounding, since the status quo's own value may have been computed on another processor.
  return is_infeasible || (problem.status_quo &&
                           score_of_objective(problem, world, objective) < -1e-12 * std::abs(world.baseline));
}

}  // namespace mtbo
