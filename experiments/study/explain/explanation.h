#pragma once

#include <optional>

#include "experiments/plot/page.h"
#include "mtbo/extensions.h"
#include "mtbo/results.h"

namespace mtbo {

struct ExplainOptions {
  /// The label may be left out if the study has one method.
  std::string method{};
  int seed = 0;
  /// Each COLUMN=VALUE names the scenario or a swept key. Together they must pick one cell.
  Texts where{};
};

struct Explanation {
  /// This names the run.
  std::string title;
  /// This is explain.csv, which has a row for each round.
  Table rounds;
  /// This is arms.csv, which has a row for each result of an arm.
  Table arms;
  Page page;
  /// The warnings say what could not be shown, or no longer agrees with the stored run. The page has them
  /// too.
  Texts warnings;
};

/// Explains one stored run. A built-in method is run again, to see its models, but a user's program never is.
/// Throws InputError if the results have no such run.
Explanation explain(const Results& results, const ExplainOptions& options, const Extensions& extensions);

/// Writes the two tables into a folder that is unused, or that explains the same run. Throws InputError for
/// any other.
void write_explanation_tables(const Explanation& explanation, const Path& folder);

}  // namespace mtbo
