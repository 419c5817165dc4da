// Formats a suggested batch as rows to append to a user's file.
#include <algorithm>
#include <cmath>

#include "experiments/advisor/next_batch.h"
#include "experiments/base/csv.h"
#include "experiments/data/arm_reader.h"

namespace mtbo {
namespace {

UserData without_rows(const ProblemFile& file) {
  Texts header{"arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem"};
  for (const Parameter& parameter : file.problem.parameters) {
    const auto mapped = file.parameter_columns.find(parameter.name);
    const bool taken = std::ranges::count(header, normalized(parameter.name)) > 0;
    header.push_back(mapped != file.parameter_columns.end() ? mapped->second
                     : taken                                ? qualified(parameter.name)
                                                            : parameter.name);
  }
  for (const auto& [metric, format] : file.metric_formats) {
    for (const std::string& column : format.is_counted() ? Texts{format.successes, format.trials} : Texts()) {
      if (std::ranges::count(header, column) == 0) header.push_back(column);
    }
  }
  return read_user_data(file, csv_line(header), "", {});
}

// Returns an arm's row. A status quo that is only a baseline keeps its parameter cells from the file.
Texts row_of(const UserData& user, const NamedArm& arm) {
  const ArmColumns& columns = user.layout->arm;
  const auto earlier = std::ranges::find_if(
      user.rows, [&](const DataRow& row) { return user.is_baseline(row) && row.arm_name == arm.name; });
  Texts row = user.blank_row;
  if (columns.name) row[*columns.name] = arm.name;
  for (std::size_t j = 0; j < arm.parameters.size(); ++j) {
    if (!columns.parameters[j]) continue;
    const Parameter& parameter = user.problem().parameters[j];
    std::string& cell = row[*columns.parameters[j]] = value_as_field(parameter, arm.parameters[j]).text();
    if (user.sheet.has_decimal_commas() && parameter.labels.empty()) std::ranges::replace(cell, '.', ',');
    if (earlier != user.rows.end())
      cell = std::ranges::find(user.sheet.lines(), earlier->line, &Sheet::Line::number)
                 ->cells[*columns.parameters[j]];
  }
  return row;
}

}  // namespace

std::string batch_as_csv(const UserData& user, NextBatch& batch) {
  if (!user.layout || user.has_only_names) return batch_as_csv(without_rows(user.file), batch);
  const Layout& layout = *user.layout;
  const int source = find_source(user.problem(), batch.source).value();
  Texts header = user.sheet.header();
  const bool needs_source =
      !layout.source && source > 0 && (layout.is_long() || layout.results[source].empty());
  if (needs_source) {
    header.emplace_back("trial_type");
    batch.notes.emplace_back(
        "the data have no column trial_type, so all their rows are online; add that column before you add "
        "these rows");
  }
  std::vector<NamedArm> arms = batch.arms;
  arms.insert(arms.end(), batch.controls.begin(), batch.controls.end());
  std::string text = csv_line(header, user.sheet.separator());
  for (const NamedArm& arm : arms) {
    Texts row = row_of(user, arm);
    if (needs_source) row.push_back(batch.source);
    if (layout.source) row[*layout.source] = batch.source;
    if (layout.trial) row[*layout.trial] = std::to_string(batch.trial_index);
    for (const std::string& metric : layout.is_long() ? user.problem().metrics() : Texts(1)) {
      if (layout.metric) row[*layout.metric] = metric;
      text += csv_line(row, user.sheet.separator());
    }
  }
  return text;
}

}  // namespace mtbo
