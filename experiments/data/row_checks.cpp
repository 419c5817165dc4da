#include "experiments/data/row_checks.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/problem/space.h"
#include "experiments/base/limits.h"
#include "experiments/base/text.h"

namespace mtbo {
namespace {

bool has_blank(const Point& arm) {
  return std::ranges::any_of(arm, [](double value) { return std::isnan(value); });
}

template <typename Test>
void warn_of_rows(UserData& data, const char* what, const Test& test) {
  std::vector<const DataRow*> rows;
  for (const DataRow& row : data.rows) {
    if (!data.is_baseline(row) && test(row)) rows.push_back(&row);
  }
  if (!rows.empty())
    data.warnings.push_back(fmt::format("{}: {}: {}", data.sheet.origin(), what, list_arms(rows)));
}

void find_baseline(UserData& data) {
  const Problem& problem = data.problem();
  const auto is_in_bounds = [](const Parameter& parameter, double value) {
    return value >= parameter.lower && value <= parameter.upper;
  };
  const bool has_online_rows = std::ranges::any_of(data.rows, [&](const DataRow& row) {
    return row.arm_name == problem.status_quo && row.source == Source::kOnline;
  });
  for (const DataRow& row : data.rows) {
    if (row.arm_name == problem.status_quo && (row.source == Source::kOnline || !has_online_rows))
      data.has_baseline |= !std::ranges::equal(problem.parameters, row.parameters, is_in_bounds);
  }
  for (DataRow& row : data.rows) {
    if (data.is_baseline(row)) std::ranges::fill(row.parameters, kNaN);
  }
}

// A simulator lacks a parameter that is blank in all of its results. No other result may have a blank.
void check_blanks(UserData& data) {
  const Problem& problem = data.problem();
  std::map<std::pair<int, int>, int> lines_with_value;
  std::set<std::pair<int, int>> lacked;
  for (const DataRow& row : data.rows) {
    for (int j = 0; row.state == RunState::kFinished && row.source == Source::kOffline &&
                    !data.is_baseline(row) && j < problem.dimensions();
         ++j) {
      if (std::isnan(row.parameters[j])) {
        lacked.emplace(row.simulator, j);
      } else {
        lines_with_value.try_emplace({row.simulator, j}, row.line);
      }
    }
  }
  const auto is_unchosen = [](const Parameter& parameter, double value) {
    return std::isnan(value) || parameter.values.size() == 1;
  };
  const auto is_unplaced = [&](const DataRow& row) {
    for (int j = 0; !data.is_baseline(row) && j < problem.dimensions(); ++j) {
      const bool offline = row.source == Source::kOffline;
      if (!std::isnan(row.parameters[j]) ||
          (offline && lacked.contains({row.simulator, j}) && !lines_with_value.contains({row.simulator, j})))
        continue;
      // A run that stopped before it chose every parameter still shows where runs fail.
      if (row.state == RunState::kFailed || row.state == RunState::kPruned)
        return std::ranges::equal(problem.parameters, row.parameters, is_unchosen);
      if (row.state != RunState::kFinished) return true;
      data.sheet.refuse(row.line,
                        fmt::format("{} has no value{}", excerpt(problem.parameters[j].name),
                                    offline ? fmt::format(", though it has one on line {} of the same source",
                                                          lines_with_value.at({row.simulator, j}))
                                            : "; only a simulator or the status quo may lack one"));
    }
    return false;
  };
  std::erase_if(data.rows, is_unplaced);
  for (const auto& [simulator, j] : lacked) {
    data.warnings.push_back(
        fmt::format("{} is blank in every result of {}, which is taken to lack that parameter",
                    excerpt(problem.parameters[j].name), excerpt(problem.simulators[simulator].name)));
  }
}

void check_bounds(UserData& data) {
  const Problem& problem = data.problem();
  const auto is_far = [&](const DataRow& row) {
    const Point unit = problem.to_unit(row.parameters);
    for (int j = 0; j < problem.dimensions(); ++j) {
      const Parameter& parameter = problem.parameters[j];
      if (std::abs(unit[j]) > 20 ||
          (parameter.values.size() == 1 && std::abs(row.parameters[j] - parameter.lower) > 0))
        return true;
    }
    return false;
  };
  warn_of_rows(data, "left out, as far out of bounds or with another value of a fixed parameter", is_far);
  std::erase_if(data.rows, is_far);
  warn_of_rows(data,
               "out of the problem's bounds, steps or parameter constraints, so they inform the model and "
               "are never recommended",
               [&](const DataRow& row) {
                 return !has_blank(row.parameters) && row.arm_name != problem.status_quo &&
                        !is_within(problem, row.parameters);
               });
}

// Returns the header of an unused column that seems to give the arms' ages, or an empty text.
std::string unread_ages(const UserData& data) {
  const Texts likely{"days",     "days_run",    "days_live", "days_in_test",    "running_days",
                     "age_days", "age_in_days", "test_days", "days_since_start"};
  if (!data.layout || data.layout->days_running) return "";
  for (const std::string& header : data.sheet.header()) {
    const std::string name = normalized(header);
    const auto is_it = [&](const Parameter& parameter) { return normalized(parameter.name) == name; };
    if (std::ranges::count(likely, name) > 0 && std::ranges::count(data.metrics, name, normalized) == 0 &&
        std::ranges::none_of(data.problem().parameters, is_it))
      return header;
  }
  return "";
}

void check_ages(UserData& data) {
  const auto has_age = [](const DataRow& row) { return row.days_running > 0; };
  const auto is_result = [&](const DataRow& row) {
    return row.source == Source::kOnline && row.state == RunState::kFinished &&
           row.arm_name != data.problem().status_quo;
  };
  const std::string unread = unread_ages(data);
  if (unread.empty() && std::ranges::none_of(data.rows, has_age)) return;
  std::set<std::tuple<std::string, std::string, int>> readings;
  bool is_read_again = false;
  for (const DataRow& row : data.rows) {
    if (!is_result(row) ||
        readings.emplace(row.arm_name, row.metric_name, unread.empty() ? 0 : row.trial_index).second)
      continue;
    is_read_again = true;
    if (!unread.empty()) {
      data.sheet.refuse(
          row.line,
          fmt::format("{} has several results in one trial, and there is a column {}. If each result "
                      "includes the days before it, head that column 'days_running', and otherwise remove it",
                      excerpt(row.arm_name), excerpt(unread)));
    }
  }
  if (!unread.empty()) {
    data.warnings.push_back(fmt::format(
        "{}: the column {} is not read; if it says how long each arm has run, head it 'days_running'",
        data.sheet.origin(), excerpt(unread)));
    return;
  }
  warn_of_rows(data, "taken as long-run values, since days_running is blank",
               [&](const DataRow& row) { return is_result(row) && !has_age(row); });
  if (!is_read_again) {
    data.warnings.push_back(data.sheet.origin() +
                            ": no arm was read on two days, so the data cannot show how effects fade, and "
                            "young arms get wide intervals; add earlier readings of your oldest arms");
  }
}

// Checks for too many rows, for exact values that conflict, and for rows that were pasted twice.
void check_results(UserData& data) {
  const Space space(data.problem());
  const Sheet& sheet = data.sheet;
  std::map<std::tuple<Source, int, std::string>, int> counts;
  std::map<std::tuple<Source, int, int, std::string, bool, Point>, std::vector<const DataRow*>> results;
  bool has_repeats = false;
  for (const DataRow& row : data.rows) {
    const int most = row.source == Source::kOnline ? limits::kObservations : limits::kOfflineObservations;
    if (++counts[{row.source, row.simulator, row.metric_name}] > most)
      sheet.refuse(row.line, fmt::format("more rows of {} in one source than the limit of {}",
                                         excerpt(row.metric_name), most));
    if (row.state != RunState::kFinished) continue;
    auto& earlier = results[{row.source, row.simulator, row.trial_index, row.metric_name,
                             data.is_baseline(row), space.encode(row.parameters)}];
    for (const DataRow* other : earlier) {
      if (row.days_running > 0 && row.days_running == other->days_running && row.mean != other->mean) {
        sheet.refuse(
            row.line,
            fmt::format("conflicts with line {}: one arm has two readings of {} after {} days in the "
                        "same trial; give separate tests their own trial_index",
                        other->line, excerpt(row.metric_name), row.days_running));
      }
      if (row.days_running > 0 || other->days_running > 0) continue;
      if (row.sem == 0 && other->sem == 0 && row.mean != other->mean) {
        sheet.refuse(
            row.line,
            fmt::format(
                "conflicts with line {}: the same parameters have two exact values (sem 0) of {}, {} and {}",
                other->line, excerpt(row.metric_name), other->mean, row.mean));
      }
      if (row.arm_name == other->arm_name && row.mean == other->mean && !std::exchange(has_repeats, true))
        data.warnings.push_back(
            fmt::format("{}: repeats line {}; each such row counts as a result of its own",
                        data.place_of(row), other->line));
    }
    earlier.push_back(&row);
  }
}

// In each source, the sign of most results decides which are wrong.
void check_logarithms(const UserData& data) {
  for (const auto& [metric, format] : data.file.metric_formats) {
    if (format.scale != ScaleChoice::kLog) continue;
    std::map<SourceId, std::vector<const DataRow*>> sources;
    for (const DataRow& row : data.rows) {
      if (row.state == RunState::kFinished && row.metric_name == metric)
        sources[SourceId::of(row)].push_back(&row);
    }
    for (const auto& [source, rows] : sources) {
      const auto negatives = std::ranges::count_if(rows, [](const DataRow* row) { return row->mean < 0; });
      const double side = 2 * negatives > std::ssize(rows) ? -1 : 1;
      for (const DataRow* row : rows) {
        if (side * row->mean > 0) continue;
        data.sheet.refuse(
            row->line,
            fmt::format("{} is {}, but 'scale: log' needs values that are all above 0 or all below it; "
                        "mark the run as failed, or leave the scale out",
                        excerpt(metric), row->mean));
      }
    }
  }
}

}  // namespace

void check_rows(UserData& data) {
  warn_of_rows(data, "failed", [](const DataRow& row) { return row.state == RunState::kFailed; });
  warn_of_rows(data, "stopped early, and not used as results", [](const DataRow& row) {
    return row.state == RunState::kPruned || row.state == RunState::kAbandoned;
  });
  warn_of_rows(data, "marked as infeasible in the data, and never recommended",
               [](const DataRow& row) { return row.is_marked_infeasible; });
  find_baseline(data);
  check_blanks(data);
  check_bounds(data);
  check_ages(data);
  check_results(data);
  check_logarithms(data);
}

}  // namespace mtbo
