#include "experiments/advisor/next_batch.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/methods/adaptive.h"
#include "engine/numerics/sampling.h"
#include "engine/numerics/statistics.h"
#include "experiments/base/csv.h"
#include "experiments/base/text.h"
#include "experiments/bench/problem_format.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// Six digits of the range survive any spreadsheet, so an arm is still the same when it comes back.
Point rounded(const Problem& problem, Point arm) {
  for (std::size_t j = 0; j < arm.size(); ++j) {
    const Parameter& parameter = problem.parameters[j];
    const double step = std::min(parameter.log_scale ? arm[j] : kInfinity, parameter.upper - parameter.lower);
    const int decimals = std::clamp(6 - static_cast<int>(std::ceil(std::log10(step))), 0, 300);
    arm[j] = std::clamp(parse_number(fmt::format("{:.{}f}", arm[j], decimals)).value(), parameter.lower,
                        parameter.upper) +
             0.0;
  }
  return arm;
}

std::vector<Point> ask_adaptive(const UserData& experiment, const Request& request, RandomStream random,
                                Texts& notes) {
  // A user's last round is not known, so the horizon is never reached.
  Adaptive method({experiment.problem, {.rounds = std::numeric_limits<int>::max()}, random}, {});
  method.tell(experiment.observations);
  const auto is_feasible = [&](const Point& arm) {
    return method.belief().feasibility(arm) >= kLikelyFeasible;
  };
  if (std::ranges::none_of(experiment.history().tested(Source::kOnline).points, is_feasible)) {
    notes.emplace_back("nothing is feasible yet, so this batch looks for an arm that meets the constraints");
  }
  return method.ask(request);
}

}  // namespace

NextBatch choose_next_batch(const UserData& experiment, const std::string& origin, Source source, int count,
                            RandomStream random) {
  const Problem& problem = experiment.problem;
  const History history = experiment.history();
  NextBatch batch{name_of(source)};
  std::map<Point, std::string> names;
  std::set<std::string> used_names;
  std::set<Point> taken;
  for (const Observation& row : experiment.observations) {
    batch.trial_index = std::max(batch.trial_index, row.trial_index + 1);
    names.emplace(row.parameters, row.arm_name);
    used_names.insert(row.arm_name);
    if (row.source == source) taken.insert(row.parameters);
  }
  const auto add = [&](const Point& proposed) {
    const Point arm = rounded(problem, proposed);
    if (std::ssize(batch.arms) == count || !taken.insert(arm).second) return;
    std::string name = fmt::format("{}_{}", batch.trial_index, batch.arms.size());
    while (used_names.contains(name)) name += "b";
    batch.arms.push_back({names.contains(arm) ? names[arm] : name, arm});
  };
  if (history.tested(Source::kOnline).names.size() >= 2 && !history.tested(source).names.empty()) {
    require_online_results(experiment, origin);
    std::ranges::for_each(ask_adaptive(experiment, {batch.trial_index, source, count}, random, batch.notes),
                          add);
  } else {
    batch.notes.emplace_back("there are too few results to model, so this is a space-filling design");
  }
  const int most_tried = 20 * (count + static_cast<int>(taken.size()));
  for (const Point& unit : sobol_points(most_tried, problem.dimensions(), random.child(name_of(source))))
    add(problem.from_unit(unit));
  if (std::ssize(batch.arms) < count) {
    throw InputError(fmt::format("-n {}: only {} distinct arms are left to test {}", count, batch.arms.size(),
                                 name_of(source)));
  }
  if (source == Source::kOnline && problem.status_quo) {
    batch.notes.push_back(fmt::format("test {} in this trial too, so that drift can be told from effects",
                                      excerpt(*problem.status_quo)));
  }
  if (source == Source::kOffline && !history.tested(source).names.empty()) {
    batch.notes.emplace_back(
        "run about 5 earlier offline arms in this batch too, so that drift can be told from effects");
  }
  return batch;
}

std::string batch_as_csv(const NextBatch& batch, const UserData& experiment, const Sheet& sheet) {
  Texts header = sheet.header();
  if (header.empty()) {
    header = {"arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem"};
    for (const Parameter& parameter : experiment.problem.parameters) header.push_back(parameter.name);
  }
  Texts row = experiment.blank_row;
  row.resize(header.size());
  const auto cell = [&](const std::string& column) -> std::string& {
    return row[std::ranges::find(header, normalized(column), normalized) - header.begin()];
  };
  cell("trial_type") = batch.source;
  cell("trial_index") = std::to_string(batch.trial_index);
  std::string text = csv_line(header, sheet.separator());
  for (const NamedArm& arm : batch.arms) {
    cell("arm_name") = arm.name;
    for (std::size_t j = 0; j < arm.parameters.size(); ++j) {
      std::string& value = cell(experiment.problem.parameters[j].name) = format_number(arm.parameters[j]);
      if (sheet.has_decimal_commas()) std::ranges::replace(value, '.', ',');
    }
    for (const std::string& metric : experiment.problem.metrics()) {
      cell("metric_name") = metric;
      text += csv_line(row, sheet.separator());
    }
  }
  return text;
}

}  // namespace mtbo
