#pragma once

#include <map>

#include "experiments/plot/page.h"
#include "mtbo/results.h"

namespace mtbo {

/// How results are shown. Methods are named by their labels.
struct ReportOptions {
  /// In their order. Empty is all.
  Texts methods{};
  std::map<std::string, std::string> names{};
  /// Empty is the first `online_only`.
  std::string baseline{};
  PageStyle style{};

  /// Throws InputError.
  void validate() const;
};

struct JointReport {
  /// A view of the runs, which copies none.
  Results results;
  Page page;
  /// What could not be paired, and why. The page has it too.
  Texts unpaired;
};

/// Scenarios with the same worlds and budget become one, whose methods are paired by seed. Others stay apart,
/// and the page says why. Throws InputError for studies of different kinds, or a label that none has.
JointReport report_on(const std::vector<Results>& all, const ReportOptions& options);

/// Writes the tables of statistics into a folder that is unused or holds such a report. Throws InputError for
/// any other.
void write_report_tables(const Results& results, const Path& folder);

}  // namespace mtbo
