#pragma once

#include <map>
#include <string>
#include <vector>

#include "experiments/base/json.h"
#include "experiments/base/settings.h"
#include "experiments/bench/survey.h"
#include "experiments/store/schema.h"
#include "experiments/store/seeds.h"

namespace mtbo {

/// The digest of each file, by the name that the user gave.
using FileDigests = std::map<std::string, std::string>;

/// All that a run depends on besides its method and its seed.
struct Conditions {
  Settings scenario{};
  Settings budget{};
  /// `study`, and the keys of its kind.
  Settings study{};
  /// The scenario's.
  int version = 1;
  FileDigests inputs{};
};

/// The first difference that makes results incomparable, in words.
std::optional<std::string> difference(const Conditions& first, const Conditions& second,
                                      const std::string& first_name, const std::string& second_name);

/// The code that is known to give a method's stored runs. It is no part of a folder's identity.
struct Stamp {
  std::string program{};
  FileDigests files{};
};

struct StoredMethod {
  /// Empty in a study without methods.
  std::string label{};
  Settings settings{};
  int version = 1;
  FileDigests inputs{};
  Stamp stamp{};
  /// Each of its records carries one of these, and new ones the last.
  Texts digests{};
  /// The runs that the folder should hold.
  std::vector<SeedRange> seeds{};
  /// In a report, and never stored: its label before it was given a name to show.
  std::string identity{};
  /// If this is false, its runs list the simulators' initial design and are not charged for it.
  bool uses_simulators = true;

  [[nodiscard]] std::string name() const { return settings.text("name"); }
  /// Returns whether the method starts a program, whose behaviour can change without a trace in the stamp.
  [[nodiscard]] bool runs_a_command() const { return settings.find("command") != nullptr; }
};

/// One scenario at one point of the sweep.
struct StoredCell {
  std::string scenario{};
  Texts swept{};
  Conditions conditions{};
  double margin = 0;
  Survey survey{};
  /// Whether the stored survey fails its check, and must be made again.
  bool survey_altered = false;
  std::vector<StoredMethod> methods{};
  /// In a report, and never stored.
  std::string chosen_baseline{};
  /// The user's code that is known to give the stored worlds. It is no part of the folder's identity.
  FileDigests files{};

  [[nodiscard]] const StoredMethod* find(const std::string& label) const;
  /// What gains are measured against: the chosen method, or else the first `online_only`, or else none.
  [[nodiscard]] const StoredMethod* baseline() const;
  [[nodiscard]] int num_worlds() const { return static_cast<int>(survey.worlds.size()); }
  /// Its values in the leading columns of a table.
  [[nodiscard]] Texts key() const;
  /// With the method's own keys.
  [[nodiscard]] Settings budget_of(const StoredMethod& method) const;
  /// None under a cost budget, whose runs differ in length.
  [[nodiscard]] std::optional<int> last_round(const StoredMethod& method) const;
};

struct ProgramName {
  std::string version{};
  std::string build{};
  std::string digest{};
  /// 0 in folders that do not record it.
  int vector_bits = 0;
};

/// What a result folder is meant to hold.
struct Manifest {
  ProgramName program{};
  std::string study{};
  /// Of the latest `mtbo run`, for people.
  Json config{};
  Texts swept_keys{};
  std::vector<StoredCell> cells{};
  /// Of each table as last written, and as written before: a kill may fall between the two.
  std::map<std::string, Texts> table_digests{};
  /// Of the file that it was read from.
  int format_version = kFormatVersion;
  /// In a report, and never stored: methods are listed in their own order, and not the best first.
  bool keeps_order = false;

  /// The cell of the same key, or else one whose swept values are only spelled otherwise, as 0.1 and 0.10.
  [[nodiscard]] const StoredCell* find(const StoredCell& like) const;
  [[nodiscard]] std::string title(const StoredCell& cell) const;
  /// With the method's label, if it has one.
  [[nodiscard]] std::string title(const StoredCell& cell, const StoredMethod& method) const;
  /// `scenario` and the swept keys, then the given ones.
  [[nodiscard]] Texts columns(const Texts& more = {}) const;
};

/// "label (key = value)", for people.
std::string cell_title(const std::string& label, const Texts& swept_keys, const Texts& swept);

}  // namespace mtbo
