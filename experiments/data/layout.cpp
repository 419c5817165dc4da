#include "experiments/data/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "experiments/base/text.h"

namespace mtbo {
namespace {

const Texts kLongColumns{"arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem"};

// Its own, and then those that a study or Optuna writes.
Texts headers_of(const ProblemFile& file, const Parameter& parameter) {
  if (file.parameter_columns.contains(parameter.name)) return {file.parameter_columns.at(parameter.name)};
  Texts headers{qualified(parameter.name), parameter.name, "params_" + parameter.name};
  if (std::ranges::count(kLongColumns, normalized(parameter.name)) > 0) headers.erase(headers.begin() + 1);
  return headers;
}

Texts usual_headers(const std::string& metric) {
  return {metric, "value_" + metric, "values_" + metric, "user_attrs_" + metric};
}

Texts named_metrics(const ProblemFile& file) {
  Texts metrics = file.problem.metrics();
  std::ranges::copy_if(file.extra_metrics, std::back_inserter(metrics),
                       [&](const std::string& metric) { return std::ranges::count(metrics, metric) == 0; });
  return metrics;
}

Column first_found(const Sheet& sheet, const Texts& headers) {
  for (const std::string& header : headers) {
    if (const Column found = sheet.find(header)) return found;
  }
  return std::nullopt;
}

Texts cells_under(const Sheet& sheet, std::size_t column) {
  Texts cells;
  for (const Sheet::Line& line : sheet.lines()) {
    if (column < line.cells.size() && !line.cells[column].empty()) cells.push_back(line.cells[column]);
  }
  return cells;
}

// Online falls back on the problem's own map and on the metric's name. So do simulators, if rows name their
// source.
std::vector<ResultColumns> result_columns(const ProblemFile& file, const Sheet& sheet,
                                          const std::string& source, bool falls_back) {
  NamedColumns mapped =
      file.source_columns.contains(source) ? file.source_columns.at(source) : NamedColumns();
  if (falls_back) mapped.insert(file.metric_columns.begin(), file.metric_columns.end());
  std::vector<ResultColumns> results;
  const auto add = [&](const std::string& metric, std::size_t column) {
    const Column own_sem = sheet.find(sheet.header()[column] + "_sem");
    const bool shares_sem = falls_back && !(file.source_columns.contains(source) && source != "online" &&
                                            file.source_columns.at(source).contains(metric));
    results.push_back({metric, column, own_sem || !shares_sem ? own_sem : sheet.find(metric + "_sem")});
  };
  for (const auto& [metric, header] : mapped) add(metric, sheet.index(header));
  const bool is_from_optuna = sheet.find("number") && sheet.find("state");
  for (const std::string& metric : falls_back ? named_metrics(file) : Texts()) {
    Column found = mapped.contains(metric) ? std::nullopt : first_found(sheet, usual_headers(metric));
    if (!found && !mapped.contains(metric) && is_from_optuna && metric == file.problem.objective.metric)
      found = sheet.find("value");
    if (found) add(metric, *found);
  }
  return results;
}

void find_wide_columns(const ProblemFile& file, const Sheet& sheet, Layout& layout) {
  layout.results.push_back(result_columns(file, sheet, "online", true));
  for (const Simulator& simulator : file.problem.simulators)
    layout.results.push_back(result_columns(file, sheet, simulator.name, layout.source.has_value()));
  for (const std::string& metric : named_metrics(file)) {
    const auto has_it = [&](const auto& results) {
      return std::ranges::count(results, metric, &ResultColumns::metric) > 0;
    };
    if (std::ranges::any_of(layout.results, has_it)) continue;
    sheet.refuse_header(
        fmt::format("there is no column 'metric_name', nor one for the metric {}; the header has {}. Name "
                    "another with 'columns: {{{}: HEADER}}' in the problem",
                    excerpt(metric), excerpt(joined(sheet.header())), metric));
  }
  const Column sem = sheet.find("sem");
  if (!sem) return;
  std::set<std::size_t> means;
  for (auto& results : layout.results) {
    for (ResultColumns& result : results) {
      if (result.sem) continue;
      result.sem = sem;
      means.insert(result.mean);
    }
  }
  if (means.size() > 1)
    sheet.refuse_header("the column 'sem' could be that of several results; head each one's METRIC_sem");
}

std::set<std::size_t> columns_in_use(const Layout& layout) {
  std::vector<Column> used = layout.arm.parameters;
  used.insert(used.end(),
              {layout.arm.name, layout.source, layout.trial, layout.metric, layout.mean, layout.sem});
  const std::size_t num_single = used.size();
  for (const auto& results : layout.results) {
    for (const ResultColumns& result : results) used.insert(used.end(), {result.mean, result.sem});
  }
  std::set<std::size_t> columns;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i] && !columns.insert(*used[i]).second &&
        std::count(used.begin(), used.begin() + static_cast<std::ptrdiff_t>(num_single), used[i]) > 0)
      return {*used[i]};
  }
  return columns;
}

// A column that is absent has a meaning, so one under another header must not pass unnoticed.
void check_unread_column(const Problem& problem, const Sheet& sheet, std::size_t column, Layout& layout) {
  const std::string& header = sheet.header()[column];
  const std::string name = normalized(header);
  const Texts cells = cells_under(sheet, column);
  if (name == "trial_status" || name == "state") {
    const auto unknown = std::ranges::find_if_not(
        cells, [](const std::string& cell) { return state_named(cell).has_value(); });
    if (unknown == cells.end() && !layout.state) layout.state = column;
    if (unknown != cells.end() &&
        std::ranges::any_of(cells, [](const std::string& cell) { return state_named(cell).has_value(); })) {
      layout.warnings.push_back(
          fmt::format("{}: the column {} is not read, since {} is no state of Ax or Optuna", sheet.origin(),
                      excerpt(header), excerpt(*unknown)));
    }
  }
  const auto names_a_source = [&](const std::string& cell) { return find_source(problem, cell).has_value(); };
  if (!layout.source && std::ranges::all_of(cells, names_a_source) &&
      std::ranges::any_of(cells, [&](const std::string& cell) { return find_source(problem, cell) != 0; })) {
    sheet.refuse_header(
        fmt::format("the column {} names sources; head it 'trial_type', or every row would count as online",
                    excerpt(header)));
  }
  const auto looks_like = [&](const char* meant, const Texts& words) {
    if (std::ranges::none_of(
            words, [&](const std::string& word) { return name == word || name.ends_with("_" + word); }))
      return;
    layout.warnings.push_back(fmt::format("{}: the column {} is not read; if it is meant as {}, head it so",
                                          sheet.origin(), excerpt(header), meant));
  };
  const bool has_sems =
      layout.sem || std::ranges::any_of(layout.results, [](const auto& results) {
        return std::ranges::any_of(results, [](const ResultColumns& one) { return one.sem.has_value(); });
      });
  if (!has_sems)
    looks_like(layout.is_long() ? "'sem'" : "METRIC_sem",
               {"se", "sem", "stderr", "std_err", "error", "sd", "std"});
  if (!layout.trial) looks_like("'trial_index'", {"trial", "trial_id", "trial_number"});
}

}  // namespace

std::optional<RunState> state_named(const std::string& word) {
  using enum RunState;
  static const std::map<std::string, RunState> states{
      {"completed", kFinished}, {"complete", kFinished}, {"running", kPending},       {"waiting", kPending},
      {"candidate", kPending},  {"staged", kPending},    {"dispatched", kPending},    {"failed", kFailed},
      {"fail", kFailed},        {"pruned", kStopped},    {"early_stopped", kStopped}, {"abandoned", kStopped},
      {"stale", kStopped}};
  // Older versions write TrialState.COMPLETE.
  const auto found = states.find(normalized(word.substr(word.rfind('.') + 1)));
  return found == states.end() ? std::nullopt : std::optional(found->second);
}

Texts known_headers(const ProblemFile& file) {
  Texts headers = kLongColumns;
  for (const Parameter& parameter : file.problem.parameters)
    std::ranges::copy(headers_of(file, parameter), std::back_inserter(headers));
  for (const std::string& metric : file.problem.metrics()) headers.push_back(metric);
  for (const auto& [metric, header] : file.metric_columns) headers.push_back(header);
  return headers;
}

ArmColumns::ArmColumns(const ProblemFile& file, const Sheet& sheet) : name(sheet.find("arm_name")) {
  for (const Parameter& parameter : file.problem.parameters) {
    const Texts headers = headers_of(file, parameter);
    parameters.push_back(first_found(sheet, headers));
    if (parameters.back() || (parameter.values.size() == 1 && headers.size() > 1)) continue;
    if (headers.size() == 2) {
      sheet.refuse_header(
          fmt::format("the name of the parameter {} is taken by a column of the data; head its own column {}",
                      excerpt(parameter.name), excerpt(headers[0])));
    }
    static_cast<void>(sheet.index(headers[headers.size() / 2]));
  }
}

Layout::Layout(const ProblemFile& file, const Sheet& sheet)
    : arm(file, sheet),
      source(sheet.find("trial_type")),
      trial(sheet.find("trial_index")),
      metric(sheet.find("metric_name")) {
  if (is_long()) {
    mean = sheet.index("mean");
    sem = sheet.find("sem");
  } else {
    find_wide_columns(file, sheet, *this);
  }
  const std::set<std::size_t> used = columns_in_use(*this);
  if (used.size() == 1)
    sheet.refuse_header(
        fmt::format("the problem gives the column {} two meanings", excerpt(sheet.header()[*used.begin()])));
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    if (!used.contains(column)) check_unread_column(file.problem, sheet, column, *this);
  }
}

std::optional<int> find_source(const Problem& problem, const std::string& name) {
  std::string plain = normalized(name);
  for (int s = 0; s < std::ssize(problem.simulators); ++s) {
    const std::string known = normalized(problem.simulators[s].name);
    if (plain == known || (plain == "off_line" && known == "offline")) return s + 1;
  }
  return plain == "online" || plain == "on_line" ? std::optional(0) : std::nullopt;
}

std::string list_sources(const Problem& problem) {
  Texts names{"online"};
  for (const Simulator& simulator : problem.simulators) names.push_back(simulator.name);
  return joined(names, " or ");
}

}  // namespace mtbo
