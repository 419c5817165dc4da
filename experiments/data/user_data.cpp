#include "experiments/data/user_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/model/space.h"
#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "experiments/data/arm_reader.h"
#include "experiments/data/row_checks.h"
#include "mtbo/errors.h"
#include "mtbo/estimate.h"

namespace mtbo {
namespace {

bool names_a_run(const std::string& column) {
  const std::string name = normalized(column);
  return name == "scenario" || name == "method" || name == "seed" || name.starts_with("scenario.") ||
         name.starts_with("budget.") || name.starts_with("methods.");
}

std::vector<const Sheet::Line*> lines_of_one_run(UserData& data, const Texts& where) {
  const Sheet& sheet = data.sheet;
  std::vector<const Sheet::Line*> lines;
  for (const Sheet::Line& line : sheet.lines()) lines.push_back(&line);
  const auto cell = [](const Sheet::Line* line, std::size_t column) {
    return column < line->cells.size() ? line->cells[column] : "";
  };
  data.blank_row.resize(sheet.header().size());
  for (const std::string& filter : where) {
    const std::size_t equals = filter.find('=');
    if (equals == std::string::npos)
      throw InputError("--where needs COLUMN=VALUE, but got " + excerpt(filter));
    const std::size_t column = sheet.index(filter.substr(0, equals));
    const std::string& value = data.blank_row[column] = trimmed(filter.substr(equals + 1));
    std::erase_if(
        lines, [&](const Sheet::Line* line) { return lower_case(cell(line, column)) != lower_case(value); });
    if (lines.empty())
      throw InputError(fmt::format("{}: no row is left by --where {}", sheet.origin(), filter));
  }
  // Only a long table can be a study's. In a wide one, a seed is a repeat of the same arm.
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    const std::string& name = sheet.header()[column];
    if (!names_a_run(name) || std::ranges::count(data.layout->arm.parameters, Column(column)) > 0 ||
        (!data.layout->is_long() && normalized(name) == "seed"))
      continue;
    std::string& first = data.blank_row[column];
    for (const Sheet::Line* line : lines) {
      const std::string value = cell(line, column);
      if (first.empty()) first = value;
      if (value.empty() || lower_case(value) == lower_case(first)) continue;
      sheet.refuse(
          line->number,
          fmt::format("rows of several runs: {} is {} here and {} above; pick one with --where {}", name,
                      excerpt(value), excerpt(first), shell_word(fmt::format("{}={}", name, first))));
    }
  }
  return lines;
}

void match_status_quo(UserData& data) {
  std::optional<std::string>& name = data.file.problem.status_quo;
  const Column column = data.layout->arm.name;
  std::optional<std::string> alike;
  for (const Sheet::Line& line : data.sheet.lines()) {
    if (!name || !column || *column >= line.cells.size()) continue;
    if (line.cells[*column] == *name) return;
    if (!alike && normalized(line.cells[*column]) == normalized(*name)) alike = line.cells[*column];
  }
  if (alike) name = alike;
}

bool marks_a_failure(const std::string& cell) {
  static const std::set<std::string> words{"failed",   "fail",    "failure",   "error",    "crashed",
                                           "diverged", "timeout", "timed_out", "oom",      "inf",
                                           "+inf",     "_inf",    "infinity",  "_infinity"};
  return words.contains(normalized(cell));
}

// In a wide table such a row has a number under every column, and would pass for an arm.
bool names_a_total(const std::string& name, bool is_last) {
  const std::string plain = normalized(name);
  return plain == "total" || plain == "totals" || plain == "subtotal" || plain == "grand_total" ||
         (is_last && (plain == "sum" || plain == "average" || plain == "mean"));
}

class RowReader {
 public:
  explicit RowReader(UserData& data)
      : data_(data), sheet_(data.sheet), layout_(*data.layout), arms_(data.problem(), layout_.arm, sheet_) {}

  void read(const Sheet::Line& line) {
    line_ = &line;
    DataRow row{{}, line.number};
    const std::optional<int> source =
        layout_.source ? find_source(data_.problem(), cell(*layout_.source)) : 0;
    if (!source)
      refuse_cell(*layout_.source, list_sources(data_.problem()) + ", which are the problem's sources");
    const double trial = layout_.trial ? sheet_.number(line, *layout_.trial) : 0;
    if (trial < 0 || trial > limits::kSeed || trial != std::floor(trial))
      refuse_cell(*layout_.trial, "a whole number from 0");
    row.trial_index = static_cast<int>(trial);
    const bool is_marked =
        layout_.state && *layout_.state < line.cells.size() && !cell(*layout_.state).empty();
    if (is_marked) row.state = state_named(cell(*layout_.state)).value();

    std::vector<DataRow> found;
    if (layout_.is_long()) {
      if (cell(*layout_.metric).empty()) refuse_cell(*layout_.metric, "a name");
      found.push_back(result_of(row, *source, {metric_of_row(*source), *layout_.mean, layout_.sem}));
    }
    for (int s = 0; s < std::ssize(layout_.results); ++s) {
      for (const ResultColumns& columns : layout_.results[s]) {
        if (!layout_.source || s == *source) found.push_back(result_of(row, s, columns));
      }
    }
    // Beside a result, a blank was not measured. Neither was one in a run that is said to be complete.
    const auto is_pending = [](const DataRow& one) { return one.state == RunState::kPending; };
    if (is_marked ? row.state == RunState::kFinished : !std::ranges::all_of(found, is_pending))
      std::erase_if(found, is_pending);
    const NamedArm arm = arms_.read(line);
    if (!layout_.is_long() && arm.name != data_.problem().status_quo &&
        names_a_total(arm.name, &line == &sheet_.lines().back()))
      sheet_.refuse(line.number,
                    excerpt(arm.name) + " looks like a row of totals; remove it, or rename the arm");
    for (DataRow& result : found) {
      result.arm_name = arm.name;
      result.parameters = arm.parameters;
      data_.rows.push_back(std::move(result));
    }
  }

 private:
  [[nodiscard]] const std::string& cell(std::size_t column) const { return sheet_.text(*line_, column); }

  [[noreturn]] void refuse_cell(std::size_t column, const std::string& what) const {
    sheet_.refuse(line_->number, fmt::format("{} must be {}, but is {}", sheet_.header()[column], what,
                                             excerpt(cell(column))));
  }

  // In a long table, the problem's `columns` map the values of metric_name.
  [[nodiscard]] std::string metric_of_row(int source) const {
    const std::string& written = cell(*layout_.metric);
    const auto own =
        data_.file.source_columns.find(source == 0 ? "online" : data_.problem().simulators[source - 1].name);
    for (const NamedColumns* mapped :
         {own == data_.file.source_columns.end() ? &data_.file.metric_columns : &own->second,
          &data_.file.metric_columns}) {
      for (const auto& [metric, header] : *mapped) {
        if (normalized(header) == normalized(written)) return metric;
      }
    }
    return written;
  }

  DataRow result_of(DataRow row, int source, const ResultColumns& columns) {
    row.source = source == 0 ? Source::kOnline : Source::kOffline;
    row.simulator = std::max(source - 1, 0);
    // The spelling that the problem, or else the first row, has for a metric.
    Texts& metrics = data_.metrics;
    auto known = std::ranges::find(metrics, columns.metric);
    if (known == metrics.end()) known = std::ranges::find(metrics, normalized(columns.metric), normalized);
    row.metric_name = known != metrics.end() ? *known : metrics.emplace_back(columns.metric);
    if (metrics.size() > limits::kMetrics)
      sheet_.refuse(line_->number, fmt::format("more metrics than the limit of {}", limits::kMetrics));
    row.mean = row.sem = kNaN;
    if (marks_a_failure(cell(columns.mean))) row.state = RunState::kFailed;
    if (row.state != RunState::kFinished) return row;
    row.mean = sheet_.number(*line_, columns.mean);
    if (std::isnan(row.mean)) row.state = RunState::kPending;
    if (columns.sem) row.sem = sheet_.number(*line_, *columns.sem);
    if (row.sem < 0) refuse_cell(*columns.sem, "0 or more (or blank if unknown), never negative");
    return row;
  }

  UserData& data_;
  Sheet& sheet_;
  const Layout& layout_;
  ArmReader arms_;
  const Sheet::Line* line_ = nullptr;
};

void sort_rows(UserData& data) {
  const Space space(data.problem());
  std::vector<std::pair<Point, DataRow>> placed;
  placed.reserve(data.rows.size());
  for (DataRow& row : data.rows) placed.emplace_back(space.encode(row.parameters), std::move(row));
  std::ranges::stable_sort(placed, {}, [](const auto& entry) {
    const DataRow& row = entry.second;
    return std::tie(row.source, row.simulator, row.trial_index, entry.first, row.arm_name, row.metric_name);
  });
  std::ranges::transform(placed, data.rows.begin(), [](auto& entry) { return std::move(entry.second); });
}

}  // namespace

std::string UserData::place_of(const DataRow& row) const {
  return fmt::format("{}:{}", sheet.origin(), row.line);
}

UserData read_user_data(ProblemFile file, std::string_view text, const std::string& origin,
                        const Texts& where) {
  Sheet sheet(text, origin, known_headers(file));
  UserData data{.file = std::move(file), .sheet = std::move(sheet)};
  data.metrics = data.problem().metrics();
  if (data.sheet.header().empty()) return data;
  data.warnings = data.layout.emplace(data.file, data.sheet).warnings;
  if (data.sheet.num_skipped() > 0)
    data.warnings.push_back(fmt::format("{}: {} line(s) above the header are taken for a title", origin,
                                        data.sheet.num_skipped()));
  const std::ptrdiff_t num_problem_metrics = std::ssize(data.metrics);
  match_status_quo(data);
  RowReader reader(data);
  for (const Sheet::Line* line : lines_of_one_run(data, where)) {
    reader.read(*line);
    if (data.rows.size() > limits::kDataRows)
      data.sheet.refuse(line->number, fmt::format("more results than the limit of {}", limits::kDataRows));
  }
  data.sheet.check_decimal_marks();
  check_rows(data);
  std::sort(data.metrics.begin() + num_problem_metrics, data.metrics.end());
  sort_rows(data);
  return data;
}

bool is_within(const Problem& problem, const Point& arm) {
  return std::ranges::equal(problem.parameters, arm, &Parameter::admits) &&
         std::ranges::all_of(problem.parameter_constraints, [&](const ParameterConstraint& constraint) {
           return constraint.holds(arm) || (constraint.at_least == constraint.at_most &&
                                            constraint.holds(arm, 0.01 * std::abs(constraint.at_most)));
         });
}

std::string list_arms(const std::vector<const DataRow*>& rows) {
  constexpr std::size_t kMostNamed = 20;
  std::set<std::string> seen;
  Texts parts;
  for (const DataRow* row : rows) {
    if (seen.insert(row->arm_name).second && seen.size() <= kMostNamed)
      parts.push_back(fmt::format("{} (line {})", excerpt(row->arm_name), row->line));
  }
  return joined(parts) +
         (seen.size() > kMostNamed ? fmt::format(" and {} more", seen.size() - kMostNamed) : "");
}

}  // namespace mtbo
