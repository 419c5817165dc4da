#include "experiments/data/user_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/problem/space.h"
#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "experiments/data/exports.h"
#include "experiments/data/final_results.h"
#include "experiments/data/row_checks.h"
#include "experiments/data/row_reader.h"
#include "mtbo/errors.h"
#include "mtbo/estimate.h"

namespace mtbo {
namespace {

// Numbers are compared as numbers, since pandas writes 1 as 1.0 in a column that has a blank.
bool is_same_value(const std::string& first, const std::string& second) {
  return lower_case(first) == lower_case(second) ||
         (parse_number(first) && parse_number(first) == parse_number(second));
}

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
    // An exact match comes first, so that the versions 3.1 and 3.10 stay apart.
    const auto is_exact = [&](const Sheet::Line* line) {
      return lower_case(cell(line, column)) == lower_case(value);
    };
    const bool is_text = value.find('.') != std::string::npos && std::ranges::any_of(lines, is_exact);
    std::erase_if(lines, [&](const Sheet::Line* line) {
      return is_text ? !is_exact(line) : !is_same_value(cell(line, column), value);
    });
    if (lines.empty())
      throw InputError(fmt::format("{}: no row is left by --where {}", sheet.origin(), filter));
  }
  // A study writes only long tables, so in a wide table different seeds are repeats and not separate runs.
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    const std::string& name = sheet.header()[column];
    if (!names_a_run(name) || std::ranges::count(data.layout->arm.parameters, Column(column)) > 0 ||
        (!data.layout->is_long() && normalized(name) == "seed"))
      continue;
    std::string& first = data.blank_row[column];
    for (const Sheet::Line* line : lines) {
      const std::string value = cell(line, column);
      if (first.empty()) first = value;
      if (value.empty() || is_same_value(value, first)) continue;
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

// Without parameters, the arms can still be compared with each other, as the values of one choice.
ArmsByName take_names_as_a_choice(UserData& data) {
  const Texts cells = data.sheet.cells_under(data.sheet.index("arm_name"));
  const std::set names(cells.begin(), cells.end());
  const std::string cause = fmt::format(
      "there is no column for the parameter {} or any other, as in Ax's Data.df; add those columns, or give "
      "the arms' parameters with --arms",
      excerpt(data.problem().parameters[0].name));
  if (names.size() < 2 || names.size() > limits::kChoices) data.sheet.refuse_header(cause);
  data.warnings.push_back(
      fmt::format("{}: {}. Until then the arms are compared by name alone", data.sheet.origin(), cause));
  data.lacks_parameters = true;
  data.file.parameter_columns.clear();
  data.file.problem.parameter_constraints.clear();
  data.file.problem.parameters = {Parameter::of_labels("arm", {names.begin(), names.end()})};
  ArmsByName arms;
  for (const std::string& name : names) arms.emplace(name, Point{static_cast<double>(arms.size())});
  return arms;
}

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
                        const Texts& where, const std::vector<NamedArm>& arms) {
  Sheet sheet(text, origin, known_headers(file));
  UserData data{.file = std::move(file), .sheet = std::move(sheet)};
  data.metrics = data.problem().metrics();
  if (data.sheet.header().empty()) return data;
  if (const Texts added = add_optuna_constraints(data.sheet, data.file.problem); !added.empty()) {
    data.warnings.push_back(fmt::format(
        "{}: the study's own constraints apply too, and each must be at most 0: {}", origin, joined(added)));
    data.metrics = data.problem().metrics();
  }
  ArmsByName known;
  for (const NamedArm& arm : arms) known.emplace(arm.name, arm.parameters);
  const bool has_a_parameter = std::ranges::any_of(data.problem().parameters, [&](const Parameter& one) {
    const auto mapped = data.file.parameter_columns.find(one.name);
    return data.sheet.find(mapped == data.file.parameter_columns.end() ? one.name : mapped->second)
        .has_value();
  });
  if (known.empty() && is_ax_data(data.sheet) && !has_a_parameter && !data.sheet.lines().empty())
    known = take_names_as_a_choice(data);
  data.has_only_names = !known.empty();
  std::ranges::copy(data.layout.emplace(data.file, data.sheet, data.has_only_names).warnings,
                    std::back_inserter(data.warnings));
  if (data.sheet.num_skipped() > 0)
    data.warnings.push_back(fmt::format("{}: {} line(s) above the header are taken for a title", origin,
                                        data.sheet.num_skipped()));
  const std::ptrdiff_t num_problem_metrics = std::ssize(data.metrics);
  match_status_quo(data);
  RowReader reader(data, known);
  for (const Sheet::Line* line : lines_of_one_run(data, where)) {
    reader.read(*line);
    if (data.rows.size() > limits::kDataRows)
      data.sheet.refuse(line->number, fmt::format("more results than the limit of {}", limits::kDataRows));
  }
  data.sheet.check_decimal_marks();
  keep_final_results(data);
  check_rows(data);
  std::sort(data.metrics.begin() + num_problem_metrics, data.metrics.end());
  sort_rows(data);
  return data;
}

bool is_within(const Problem& problem, const Point& arm) {
  const auto nearly_holds = [&](const ParameterConstraint& constraint) {
    double allowed = constraint.at_least == constraint.at_most ? 0.01 * std::abs(constraint.at_most) : 0;
    for (int j = 0; j < problem.dimensions(); ++j) {
      const Parameter& parameter = problem.parameters[j];
      if (parameter.values.empty() && !parameter.integer)
        allowed += std::abs(constraint.weights[j]) * rounding_of(parameter, arm[j]);
    }
    return constraint.holds(arm) || ParameterConstraint{constraint.weights, constraint.at_least - allowed,
                                                        constraint.at_most + allowed}
                                        .holds(arm);
  };
  return std::ranges::equal(problem.parameters, arm, &Parameter::admits) &&
         std::ranges::all_of(problem.parameter_constraints, nearly_holds);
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
