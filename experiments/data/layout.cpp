#include "experiments/data/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "experiments/base/text.h"
#include "experiments/data/exports.h"

namespace mtbo {
namespace {

const Texts kLongColumns{"arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem"};

bool is_a_long_column(const std::string& name) {
  return std::ranges::count(kLongColumns, normalized(name)) > 0;
}

// The headers that a study or Optuna writes come first, since a parameter's bare name may head another
// column.
Texts headers_of(const ProblemFile& file, const Parameter& parameter) {
  if (file.parameter_columns.contains(parameter.name)) return {file.parameter_columns.at(parameter.name)};
  Texts headers{qualified(parameter.name), "params_" + parameter.name};
  if (!is_a_long_column(parameter.name)) headers.push_back(parameter.name);
  return headers;
}

// Optuna's `value` is the study's objective, so it comes before an attribute that has the objective's name.
Texts headers_of_metric(const ProblemFile& file, const Sheet& sheet, const std::string& metric) {
  if (place_among_constraints(metric)) return {kOptunaConstraints};
  Texts headers{metric, "value_" + metric, "values_" + metric, metric + "_mean"};
  if (is_from_optuna(sheet)) {
    if (std::ranges::count(Texts{"number", "duration", "state"}, normalized(metric)) > 0)
      headers.erase(headers.begin());
    const bool is_value_taken = std::ranges::any_of(
        file.metric_columns, [](const auto& mapped) { return normalized(mapped.second) == "value"; });
    if (metric == file.problem.objective.metric && !file.problem.has_several_objectives() && !is_value_taken)
      headers.emplace_back("value");
  }
  headers.push_back("user_attrs_" + metric);
  return headers;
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

ResultColumns count_columns(const ProblemFile& file, const Sheet& sheet, const std::string& metric) {
  const MetricFormat format = file.format_of(metric);
  return {.metric = metric, .mean = sheet.index(format.successes), .trials = sheet.index(format.trials)};
}

// Returns the result columns of one source. With `falls_back`, a metric that the source does not map is
// looked up in the problem's `columns`, and then by its own name.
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
  for (const std::string& metric : falls_back ? named_metrics(file) : Texts()) {
    if (mapped.contains(metric)) continue;
    if (file.format_of(metric).is_counted()) {
      results.push_back(count_columns(file, sheet, metric));
    } else if (const Column found = first_found(sheet, headers_of_metric(file, sheet, metric))) {
      add(metric, *found);
    }
  }
  return results;
}

// Optuna writes `value_NAME` or `values_NAME` for a study with metric names, and else `values_0` and so on.
Column first_study_value(const Sheet& sheet) {
  for (const std::string& header : sheet.header()) {
    if (normalized(header).starts_with("value_") || normalized(header).starts_with("values_"))
      return sheet.find(header);
  }
  return std::nullopt;
}

// Warns if an Optuna attribute named like the objective differs from the column that is read.
void warn_of_attribute(const ProblemFile& file, const Sheet& sheet, Layout& layout) {
  const std::string& objective = file.problem.objective.metric;
  const Column attribute = sheet.find("user_attrs_" + objective);
  const auto used = std::ranges::find(layout.results[0], objective, &ResultColumns::metric);
  if (!attribute || used == layout.results[0].end() || file.metric_columns.contains(objective)) return;
  const Column other = used->mean != attribute ? attribute : first_study_value(sheet);
  if (!other || sheet.cells_under(*other) == sheet.cells_under(used->mean)) return;
  layout.warnings.push_back(
      fmt::format("{0}: {1} is read from the column {2}, and not from {3}; for that, add 'columns: {{{1}: "
                  "{3}}}' to the problem",
                  sheet.origin(), objective, excerpt(sheet.header()[used->mean]), sheet.header()[*other]));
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
  warn_of_attribute(file, sheet, layout);
  const Column sem = sheet.find("sem");
  if (!sem) return;
  std::set<std::size_t> means;
  for (auto& results : layout.results) {
    for (ResultColumns& result : results) {
      if (result.sem || result.trials) continue;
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
    for (const ResultColumns& result : results)
      used.insert(used.end(), {result.mean, result.sem, result.trials});
  }
  for (const ResultColumns& result : layout.counts) used.insert(used.end(), {result.mean, result.trials});
  std::set<std::size_t> columns;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (used[i] && !columns.insert(*used[i]).second &&
        std::count(used.begin(), used.begin() + static_cast<std::ptrdiff_t>(num_single), used[i]) > 0)
      return {*used[i]};
  }
  return columns;
}

bool is_headed(const std::string& header, const Texts& words) {
  const std::string name = normalized(header);
  return std::ranges::any_of(
      words, [&](const std::string& word) { return name == word || name.ends_with("_" + word); });
}

std::optional<bool> truth_of(const std::string& cell) {
  const std::string word = lower_case(cell);
  if (word == "true" || word == "yes" || word == "1") return true;
  return word == "false" || word == "no" || word == "0" ? std::optional(false) : std::nullopt;
}

// Returns the column if its cells are run states. A header such as `state` alone may mean something else.
std::optional<StateColumn> as_states(const std::string& header, const Texts& cells, std::size_t column) {
  if (cells.empty()) return std::nullopt;
  if (std::ranges::all_of(cells, [](const std::string& cell) { return truth_of(cell).has_value(); })) {
    const std::string name = normalized(header).substr(normalized(header).starts_with("is_") ? 3 : 0);
    const auto is_among = [&](const Texts& words) { return std::ranges::count(words, name) > 0; };
    if (is_among({"failed", "crashed", "diverged", "timed_out"})) return StateColumn{column, true};
    return is_among({"succeeded", "completed"}) ? std::optional(StateColumn{column, false}) : std::nullopt;
  }
  const auto is_state = [](const std::string& cell) { return state_named(cell).has_value(); };
  const auto is_failure = [](const std::string& cell) { return state_named(cell) == RunState::kFailed; };
  const auto is_sure_state = [&](const std::string& cell) { return is_state(cell) && cell.size() > 3; };
  const bool is_so = is_headed(header, {"status", "state"})
                         ? std::ranges::any_of(cells, is_sure_state) || std::ranges::all_of(cells, is_state)
                         : std::ranges::all_of(cells, is_state) && std::ranges::any_of(cells, is_failure);
  return is_so ? std::optional(StateColumn{column}) : std::nullopt;
}

// Finds the column of trial types, to whose name Ax may add a prefix. A prefixed column is ignored if it only
// repeats one word that names no source.
Column find_trial_types(const ProblemFile& file, const Sheet& sheet) {
  if (const Column own = sheet.find("trial_type")) return own;
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    const std::string name = normalized(sheet.header()[column]);
    if (!name.ends_with("_trial_type") || name.starts_with("params_")) continue;
    const Texts cells = sheet.cells_under(column);
    if (std::ranges::any_of(cells, [&](const std::string& cell) {
          return cell != cells[0] || source_of_trial_type(file, cell);
        }))
      return column;
  }
  return std::nullopt;
}

// A missing column implies a default, such as that all rows are online, so a misnamed one must be reported.
void check_unread_column(const ProblemFile& file, const Sheet& sheet, std::size_t column, Layout& layout) {
  const std::string& header = sheet.header()[column];
  const std::string name = normalized(header);
  const Texts cells = sheet.cells_under(column);
  if (const std::optional<StateColumn> states = as_states(header, cells, column))
    layout.states.push_back(*states);
  if (!layout.step && is_headed(header, {"step", "steps", "epoch", "epochs", "iteration", "progression"}))
    layout.step = column;
  if (name == "days_running") layout.days_running = column;
  if (name == "is_feasible" && file.problem.constraints.empty()) layout.feasible = column;
  const auto source_of = [&](const std::string& cell) { return source_of_trial_type(file, cell); };
  if (!layout.source &&
      std::ranges::all_of(cells, [&](const std::string& cell) { return source_of(cell).has_value(); }) &&
      std::ranges::any_of(cells, [&](const std::string& cell) { return source_of(cell) != 0; })) {
    sheet.refuse_header(
        fmt::format("the column {} names sources; head it 'trial_type', or every row would count as online",
                    excerpt(header)));
  }
  const auto looks_like = [&](const char* meant, const Texts& words) {
    if (!is_headed(header, words)) return;
    layout.warnings.push_back(fmt::format("{}: the column {} is not read; if it is meant as {}, head it so",
                                          sheet.origin(), excerpt(header), meant));
  };
  const bool has_sems =
      layout.sem || std::ranges::any_of(layout.results, [](const auto& results) {
        return std::ranges::any_of(results, [](const ResultColumns& one) { return one.sem || one.trials; });
      });
  if (!has_sems)
    looks_like(layout.is_long() ? "'sem'" : "METRIC_sem",
               {"se", "sem", "stderr", "std_err", "error", "sd", "std"});
  if (!layout.trial) looks_like("'trial_index'", {"trial", "trial_id", "trial_number"});
  if (!layout.source) looks_like("'trial_type'", {"source", "fidelity"});
}

}  // namespace

std::optional<RunState> StateColumn::state_of(const std::string& cell) const {
  if (!failure_is) return state_named(cell);
  return truth_of(cell) == failure_is ? RunState::kFailed : RunState::kFinished;
}

Texts known_headers(const ProblemFile& file) {
  Texts headers = kLongColumns;
  for (const Parameter& parameter : file.problem.parameters)
    std::ranges::copy(headers_of(file, parameter), std::back_inserter(headers));
  for (const std::string& metric : file.problem.metrics()) headers.push_back(metric);
  for (const auto& [metric, header] : file.metric_columns) headers.push_back(header);
  for (const auto& [metric, format] : file.metric_formats) {
    if (format.is_counted()) headers.insert(headers.end(), {format.successes, format.trials});
  }
  return headers;
}

ArmColumns::ArmColumns(const ProblemFile& file, const Sheet& sheet, bool only_names)
    : name(only_names ? sheet.index("arm_name") : sheet.find("arm_name")) {
  for (const Parameter& parameter : file.problem.parameters) {
    const Texts headers = headers_of(file, parameter);
    parameters.push_back(only_names ? std::nullopt : first_found(sheet, headers));
    if (only_names || parameters.back() || (parameter.values.size() == 1 && headers.size() > 1)) continue;
    if (headers.size() > 1 && is_a_long_column(parameter.name)) {
      sheet.refuse_header(
          fmt::format("the name of the parameter {} is taken by a column of the data; head its own column {}",
                      excerpt(parameter.name), excerpt(headers[0])));
    }
    static_cast<void>(sheet.index(headers.back()));
  }
}

Layout::Layout(const ProblemFile& file, const Sheet& sheet, bool only_names)
    : arm(file, sheet, only_names),
      source(find_trial_types(file, sheet)),
      trial(sheet.find("trial_index")),
      metric(sheet.find("metric_name")) {
  if (is_long()) {
    for (const auto& [name, format] : file.metric_formats) {
      if (format.is_counted()) counts.push_back(count_columns(file, sheet, name));
    }
    mean = counts.empty() ? sheet.index("mean") : sheet.find("mean");
    sem = sheet.find("sem");
  } else {
    find_wide_columns(file, sheet, *this);
  }
  const std::set<std::size_t> used = columns_in_use(*this);
  if (used.size() == 1)
    sheet.refuse_header(
        fmt::format("the problem gives the column {} two meanings", excerpt(sheet.header()[*used.begin()])));
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    if (!used.contains(column)) check_unread_column(file, sheet, column, *this);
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

std::optional<int> source_of_trial_type(const ProblemFile& file, const std::string& word) {
  for (const auto& [source, trial_type] : file.trial_types) {
    if (normalized(trial_type) == normalized(word)) return find_source(file.problem, source);
  }
  if (const std::optional<int> named = find_source(file.problem, word)) return named;
  // These two are Ax's own trial types.
  if (normalized(word) == "long_run") return 0;
  return normalized(word) == "short_run" && file.problem.simulators.size() == 1 ? std::optional(1)
                                                                                : std::nullopt;
}

std::string list_sources(const Problem& problem) {
  Texts names{"online"};
  for (const Simulator& simulator : problem.simulators) names.push_back(simulator.name);
  return joined(names, " or ");
}

}  // namespace mtbo
