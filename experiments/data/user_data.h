#pragma once

#include <string>
#include <vector>

#include "engine/methods/history.h"
#include "experiments/data/sheet.h"

namespace mtbo {

/// A user's problem with its observations.
struct UserData {
  /// Its status quo is spelled as in the data.
  Problem problem;
  /// Sorted, so that the order of a file's rows changes no result.
  std::vector<Observation> observations{};
  /// Those of the problem, then the others that the data have.
  Texts metrics{};
  /// What was left out or looks odd.
  Texts warnings{};
  /// A row of the file with only the cells that pick this experiment, for rows to be appended.
  Texts blank_row{};

  [[nodiscard]] History history() const;
};

/// `where` has COLUMN=VALUE filters. Throws InputError with the file, line and cause.
UserData read_user_data(Problem problem, Sheet& sheet, const Texts& where);

/// Each arm of a sheet once.
std::vector<NamedArm> read_arms(const Problem& problem, Sheet& sheet);

/// Throws InputError, naming it, if a metric of the problem or the status quo has no online result.
void require_online_results(const UserData& experiment, const std::string& origin);

}  // namespace mtbo
