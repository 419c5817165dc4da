#pragma once

#include <map>

#include "experiments/plot/page.h"
#include "mtbo/results.h"

namespace mtbo {

/// These options say how results are shown. Methods are named by their labels.
struct ReportOptions {
  /// The report shows these methods in this order. An empty list shows all.
  Texts methods{};
  std::map<std::string, std::string> names{};
  /// The default baseline is the first `online_only`.
  std::string baseline{};
  PageStyle style{};
  /// In the LaTeX tables, these labels are replaced by LaTeX that is not escaped.
  std::map<std::string, std::string> latex_names{};

  /// Throws InputError if an option is invalid.
  void validate() const;
};

struct JointReport {
  /// These results are a view of the runs, and copy none.
  Results results;
  Page page;
  /// This says what could not be paired, and why. The page has it too.
  Texts unpaired;
};

/// Scenarios with the same worlds and budget become one, whose methods are paired by seed. Others stay apart,
/// and the page says why. Throws InputError for studies of different kinds, or a label that none has.
JointReport report_on(const std::vector<Results>& all, const ReportOptions& options);

/// Marks a folder that is unused, or that holds a report on the same subject, as a report's. Throws
/// InputError for any other.
void start_report_folder(const Path& folder, const std::string& subject = "");

/// Writes the tables of statistics into a report's folder, which it starts.
void write_report_tables(const Results& results, const Path& folder);

}  // namespace mtbo
