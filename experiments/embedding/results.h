#pragma once

#include <map>

#include "experiments/embedding/host.h"
#include "mtbo/results.h"

namespace mtbo {
class OpenedFolder;
}  // namespace mtbo

namespace mtbo::embedding {

/// Packed results are a manifest, and a record or an empty text for each of its runs.
using PackedResults = std::pair<std::string, Texts>;
PackedResults pack(const Results& results);
Results unpack(const PackedResults& packed);

Columns table_of(const Results& results, const std::string& name);

/// A result folder whose runs are read only on request.
class Folder {
 public:
  explicit Folder(const std::string& path);

  /// Returns whether every planned run has finished and is in the tables.
  [[nodiscard]] bool is_finished() const;
  [[nodiscard]] Texts table_names() const;
  /// Returns a table if it can be had without reading the runs.
  [[nodiscard]] std::optional<Columns> stored_table(const std::string& name) const;
  [[nodiscard]] Results read(const Control& control) const;

 private:
  std::shared_ptr<const OpenedFolder> opened_;
};

struct ReportSection {
  std::string title;
  Columns table;
  Texts opening;
  Texts notes;
  /// This is a JSON list of the charts that experiments/plot/chart.h describes.
  std::string charts;
};
std::vector<ReportSection> sections_of(const Results& results);

/// Joins results as `mtbo report` does, and writes the report unless `folder` is empty.
Results joint_report(const std::vector<Results>& all, const std::string& folder, const Texts& methods,
                     const std::map<std::string, std::string>& names,
                     const std::map<std::string, std::string>& latex_names, const std::string& baseline,
                     double width, double font_size, const Control& control);

struct ExplainedRun {
  Columns rounds;
  Columns arms;
  std::string text;
  std::vector<ReportSection> sections;
};
/// Explains one run as `mtbo explain` does, and writes its page unless `folder` is empty. The host has any
/// scenario that the user wrote.
ExplainedRun explain_run(const Results& results, const Host& host, const std::string& method, int seed,
                         const Texts& where, const std::string& folder, const Control& control);

/// Returns the gate's verdicts as JSON and as plain text.
std::pair<std::string, std::string> gate(const Results& baseline, const Results& candidate,
                                         std::optional<double> margin);

}  // namespace mtbo::embedding
