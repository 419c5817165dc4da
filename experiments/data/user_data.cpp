#include "experiments/data/user_data.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include "experiments/base/limits.h"
#include "experiments/base/text.h"
#include "experiments/bench/problem_format.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Reads the name and parameters of each line's arm, and checks that a name means one arm.
class ArmReader {
 public:
  ArmReader(const Problem& problem, Sheet& sheet)
      : problem_(problem), sheet_(sheet), name_(sheet.index("arm_name")) {
    for (const Parameter& parameter : problem.parameters) columns_.push_back(column_of(parameter));
  }

  NamedArm read(const Sheet::Line& line) {
    NamedArm arm{sheet_.text(line, name_), {}};
    if (arm.name.empty()) sheet_.refuse(line.number, "arm_name is blank");
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const Parameter& parameter = problem_.parameters[j];
      const double value = sheet_.number(line, columns_[j]);
      const auto refuse = [&](const std::string& cause) {
        sheet_.refuse(line.number, excerpt(parameter.name) + cause);
      };
      if (std::isnan(value)) refuse(" has no value");
      if (value < parameter.lower || value > parameter.upper) {
        refuse(fmt::format(" is {}, out of its bounds [{}, {}]", value, parameter.lower, parameter.upper));
      }
      if (parameter.integer && value != std::round(value))
        refuse(fmt::format(" is an integer parameter, but is {}", value));
      arm.parameters.push_back(value);
    }
    const auto& [first_line, first] = seen_.try_emplace(arm.name, line.number, arm.parameters).first->second;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      // A spreadsheet rounds what it saves.
      const Parameter& parameter = problem_.parameters[j];
      if (std::abs(first[j] - arm.parameters[j]) <= 1e-8 * (parameter.upper - parameter.lower)) continue;
      sheet_.refuse(
          line.number,
          fmt::format("the arm {} has two sets of parameters: {} is {} here and {} on line {}",
                      excerpt(arm.name), excerpt(parameter.name), arm.parameters[j], first[j], first_line));
    }
    return {arm.name, first};
  }

 private:
  [[nodiscard]] std::size_t column_of(const Parameter& parameter) const {
    if (const auto found = sheet_.find(qualified(parameter.name))) return *found;
    if (Table{{"arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem"}}.has(
            normalized(parameter.name))) {
      sheet_.refuse(
          1,
          fmt::format("the name of the parameter {} is taken by a column of the data; head its own column {}",
                      excerpt(parameter.name), excerpt(qualified(parameter.name))));
    }
    return sheet_.index(parameter.name);
  }

  const Problem& problem_;
  Sheet& sheet_;
  std::size_t name_;
  std::vector<std::size_t> columns_;
  std::map<std::string, std::pair<int, Point>> seen_;
};

bool names_a_run(const std::string& column) {
  const std::string name = normalized(column);
  return name == "scenario" || name == "method" || name == "seed" || name.starts_with("scenario.") ||
         name.starts_with("budget.") || name.starts_with("methods.");
}

std::vector<const Sheet::Line*> lines_of_one_run(const Sheet& sheet, const Texts& where,
                                                 UserData& experiment) {
  std::vector<const Sheet::Line*> lines;
  for (const Sheet::Line& line : sheet.lines()) lines.push_back(&line);
  const auto cell = [](const Sheet::Line* line, std::size_t column) {
    return column < line->cells.size() ? line->cells[column] : "";
  };
  experiment.blank_row.resize(sheet.header().size());
  for (const std::string& filter : where) {
    const std::size_t equals = filter.find('=');
    if (equals == std::string::npos)
      throw InputError("--where needs COLUMN=VALUE, but got " + excerpt(filter));
    const std::size_t column = sheet.index(filter.substr(0, equals));
    const std::string& value = experiment.blank_row[column] = trimmed(filter.substr(equals + 1));
    std::erase_if(
        lines, [&](const Sheet::Line* line) { return lower_case(cell(line, column)) != lower_case(value); });
    if (lines.empty())
      throw InputError(fmt::format("{}: no row is left by --where {}", sheet.origin(), filter));
  }
  for (std::size_t column = 0; column < sheet.header().size(); ++column) {
    const std::string& name = sheet.header()[column];
    const auto is_this = [&](const Parameter& parameter) {
      return normalized(parameter.name) == normalized(name) && !sheet.find(qualified(parameter.name));
    };
    if (!names_a_run(name) || std::ranges::any_of(experiment.problem.parameters, is_this)) continue;
    std::string& first = experiment.blank_row[column];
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

// The spelling that the problem, or else the first row, has for a metric.
std::string metric_named(const std::string& name, Texts& metrics) {
  if (std::ranges::count(metrics, name) > 0) return name;
  const auto known = std::ranges::find(metrics, normalized(name), normalized);
  return known != metrics.end() ? *known : metrics.emplace_back(name);
}

// Looks across rows: for limits, for exact values that conflict, and for rows pasted twice.
class Consistency {
 public:
  Consistency(const Sheet& sheet, Texts& warnings) : sheet_(sheet), warnings_(warnings) {}

  void check(const Observation& row, int line) {
    trials_.emplace(row.source, row.trial_index);
    if (std::ssize(trials_) > limits::kTrials)
      sheet_.refuse(line, fmt::format("more trials than the limit of {}", limits::kTrials));
    if (++counts_[row.metric_name] > limits::kObservations) {
      sheet_.refuse(line, fmt::format("more rows of {} than the limit of {}", excerpt(row.metric_name),
                                      limits::kObservations));
    }
    if (counts_.size() > limits::kMetrics)
      sheet_.refuse(line, fmt::format("more metrics than the limit of {}", limits::kMetrics));
    if (std::isnan(row.mean)) return;
    auto& earlier = results_[{row.source, row.trial_index, row.metric_name, row.parameters}];
    for (const auto& [other_line, other] : earlier) {
      if (row.sem == 0 && other.sem == 0 && row.mean != other.mean) {
        sheet_.refuse(
            line,
            fmt::format(
                "conflicts with line {}: the same parameters have two exact values (sem 0) of {}, {} and {}",
                other_line, excerpt(row.metric_name), other.mean, row.mean));
      }
      if (row.arm_name == other.arm_name && row.mean == other.mean && num_repeats_++ == 0) {
        warnings_.push_back(fmt::format("{}:{}: repeats line {}; each such row counts as a result of its own",
                                        sheet_.origin(), line, other_line));
      }
    }
    earlier.emplace_back(line, row);
  }

 private:
  const Sheet& sheet_;
  Texts& warnings_;
  int num_repeats_ = 0;
  std::set<std::pair<Source, int>> trials_;
  std::map<std::string, int> counts_;
  std::map<std::tuple<Source, int, std::string, Point>, std::vector<std::pair<int, Observation>>> results_;
};

void match_status_quo(UserData& experiment) {
  std::optional<std::string>& name = experiment.problem.status_quo;
  if (!name || std::ranges::count(experiment.observations, *name, &Observation::arm_name) > 0) return;
  const auto found = std::ranges::find(experiment.observations, normalized(*name),
                                       [](const Observation& row) { return normalized(row.arm_name); });
  if (found != experiment.observations.end()) name = found->arm_name;
}

void warn_of_unlinked_trials(UserData& experiment) {
  const History history = experiment.history();
  const std::string& objective = experiment.problem.objective.metric;
  std::set<int> trials;
  for (const Observation* row : history.results(objective)) {
    if (row->source == Source::kOnline) trials.insert(row->trial_index);
  }
  for (const Task& task : history.dataset(objective).tasks) {
    if (task.source == Source::kOnline) trials.erase(task.trial_index);
  }
  if (trials.empty()) return;
  experiment.warnings.push_back(fmt::format(
      "online trial(s) {} share no arm with an earlier one, so any drift counts as their arms' effect",
      fmt::join(trials, ", ")));
}

}  // namespace

History UserData::history() const {
  History history(problem);
  history.add(observations);
  return history;
}

UserData read_user_data(Problem problem, Sheet& sheet, const Texts& where) {
  UserData experiment{.problem = std::move(problem)};
  experiment.metrics = experiment.problem.metrics();
  if (sheet.header().empty()) return experiment;
  if (sheet.num_skipped() > 0) {
    experiment.warnings.push_back(fmt::format("{}: {} line(s) above the header are taken for a title",
                                              sheet.origin(), sheet.num_skipped()));
  }
  const std::size_t type = sheet.index("trial_type");
  const std::size_t trial = sheet.index("trial_index");
  const std::size_t metric = sheet.index("metric_name");
  const std::size_t mean = sheet.index("mean");
  const std::size_t sem = sheet.index("sem");
  ArmReader arms(experiment.problem, sheet);
  Consistency consistency(sheet, experiment.warnings);
  const std::size_t num_problem_metrics = experiment.metrics.size();
  for (const Sheet::Line* line : lines_of_one_run(sheet, where, experiment)) {
    const auto refuse_cell = [&](std::size_t column, const char* what) {
      sheet.refuse(line->number, fmt::format("{} must be {}, but is {}", sheet.header()[column], what,
                                             excerpt(sheet.text(*line, column))));
    };
    const std::string source = normalized(sheet.text(*line, type));
    const bool online = source == "online" || source == "on_line";
    if (!online && source != "offline" && source != "off_line") refuse_cell(type, "online or offline");
    const double index = sheet.number(*line, trial);
    if (index < 0 || index > limits::kSeed || index != std::floor(index))
      refuse_cell(trial, "a whole number from 0");
    if (sheet.text(*line, metric).empty()) refuse_cell(metric, "a name");
    if (sheet.number(*line, sem) < 0) refuse_cell(sem, "0 or more (or blank if unknown), never negative");
    NamedArm arm = arms.read(*line);
    experiment.observations.push_back(
        {arm.name, online ? Source::kOnline : Source::kOffline, static_cast<int>(index),
         metric_named(sheet.text(*line, metric), experiment.metrics), sheet.number(*line, mean),
         sheet.number(*line, sem), std::move(arm.parameters)});
    consistency.check(experiment.observations.back(), line->number);
  }
  sheet.check_decimal_marks();
  std::sort(experiment.metrics.begin() + static_cast<std::ptrdiff_t>(num_problem_metrics),
            experiment.metrics.end());
  std::ranges::stable_sort(experiment.observations, {}, [](const Observation& row) {
    return std::tie(row.source, row.trial_index, row.parameters, row.arm_name, row.metric_name);
  });
  match_status_quo(experiment);
  warn_of_unlinked_trials(experiment);
  return experiment;
}

std::vector<NamedArm> read_arms(const Problem& problem, Sheet& sheet) {
  if (sheet.lines().empty()) sheet.refuse(1, "there are no arms");
  ArmReader reader(problem, sheet);
  std::vector<NamedArm> arms;
  std::set<std::string> names;
  for (const Sheet::Line& line : sheet.lines()) {
    NamedArm arm = reader.read(line);
    if (names.insert(arm.name).second) arms.push_back(std::move(arm));
    if (arms.size() > limits::kPredictions)
      sheet.refuse(line.number, fmt::format("more arms than the limit of {}", limits::kPredictions));
  }
  sheet.check_decimal_marks();
  return arms;
}

void require_online_results(const UserData& experiment, const std::string& origin) {
  const History history = experiment.history();
  for (const std::string& metric : experiment.problem.metrics()) {
    if (history.dataset(metric).count(Source::kOnline) > 0) continue;
    throw InputError(fmt::format("{}: the {} {} has no online result", origin,
                                 metric == experiment.problem.objective.metric ? "objective" : "constraint",
                                 excerpt(metric)));
  }
  const std::optional<std::string>& status_quo = experiment.problem.status_quo;
  if (status_quo && !history.tested(Source::kOnline).find(status_quo)) {
    throw InputError(fmt::format(
        "{}: the status quo {} has no online result; add its rows, or remove status_quo from the problem",
        origin, excerpt(*status_quo)));
  }
}

}  // namespace mtbo
