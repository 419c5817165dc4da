#include "experiments/data/table_scenario.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/evidence/spells.h"
#include "engine/numerics/statistics.h"
#include "engine/problem/domain.h"
#include "engine/problem/hypervolume.h"
#include "experiments/base/files.h"
#include "experiments/base/text.h"
#include "experiments/data/trial_levels.h"
#include "experiments/data/user_evidence.h"
#include "mtbo/errors.h"
#include "scenarios/baseline.h"
#include "scenarios/measure.h"
#include "scenarios/steady_scenario.h"

namespace mtbo {
namespace {

// Holds the mean of an arm's results, or NaN, indexed by source and then by metric.
using ArmValues = std::vector<std::vector<double>>;

class TableScenario final : public SteadyScenario {
 public:
  TableScenario(const UserData& data, double noise_sd)
      : SteadyScenario({data.problem(), data.problem().metrics()}), noise_sd_(noise_sd) {
    Problem& problem = description_.problem;
    const auto num_needed = std::ssize(description_.metrics);
    for (const std::string& metric : data.file.extra_metrics) {
      if (std::ranges::count(description_.metrics, metric) == 0) description_.metrics.push_back(metric);
      if (std::ranges::count(data.metrics, metric) == 0)
        throw InputError(
            fmt::format("{}: has no rows of the extra metric {}", data.sheet.origin(), excerpt(metric)));
    }
    std::map<Point, std::vector<const DataRow*>> arms;
    std::vector<const DataRow*> control;
    std::vector<const DataRow*> incomplete;
    group_rows(data, arms, control);
    for (const auto& [arm, rows] : arms) {
      ArmValues values = values_in(rows);
      const auto is_whole = [&](const std::vector<double>& own) {
        return std::all_of(own.begin(), own.begin() + num_needed,
                           [](double value) { return std::isfinite(value); });
      };
      const bool is_control = std::ranges::count(rows, problem.status_quo, &DataRow::arm_name) > 0;
      if (is_control) control = rows;
      if (!is_within(problem, arm)) continue;
      if (!std::ranges::all_of(values, is_whole)) {
        if (!is_control) incomplete.push_back(rows[0]);
        continue;
      }
      if (is_control) description_.status_quo = arm;
      description_.pool.push_back(arm);
      values_.push_back(std::move(values));
    }
    if (values_.size() == (description_.status_quo ? 1 : 0))
      throw InputError(
          fmt::format("{}: no arm within the bounds has a value of each metric in all sources ({})",
                      data.sheet.origin(), list_sources(problem)));
    pool_.emplace(problem, description_.pool);
    set_baseline(data, control);
    const Judge judge(*this);
    std::vector<Standing> feasible;
    std::vector<Point> outcomes;
    for (const std::vector<Reading>& truth : read(0, description_.pool)) {
      if (const Standing standing = judge(truth); standing.feasible())
        outcomes.push_back(feasible.emplace_back(standing).outcome);
    }
    if (feasible.empty())
      throw InputError(data.sheet.origin() + ": no arm of the table meets the constraints");
    if (problem.has_several_objectives()) {
      highest_gain_ = hypervolume(outcomes);
    } else {
      description_.optimum = std::ranges::max(feasible, {}, [&](const Standing& standing) {
                               return problem.objective.sign() * standing.objective;
                             }).objective;
      highest_gain_ = std::abs(*description_.optimum - description_.baseline);
    }
    description_.facts = {{"pool", static_cast<double>(values_.size())}};
    if (!incomplete.empty())
      left_out_ = fmt::format("{} of {} arms lack a metric in some source, and are left out of the pool: {}",
                              incomplete.size(), arms.size(), list_arms(incomplete));
  }

  [[nodiscard]] double highest_gain() const { return highest_gain_; }
  /// This says which arms are not in the pool for lack of a result. It is empty if there are none.
  [[nodiscard]] const std::string& left_out() const { return left_out_; }

 private:
  // The rows of a simulator that lacks a parameter go with the online arm of their name.
  static void group_rows(const UserData& data, std::map<Point, std::vector<const DataRow*>>& arms,
                         std::vector<const DataRow*>& baseline) {
    std::map<std::string, Point> named;
    for (const DataRow& row : data.rows) {
      if (row.state != RunState::kFinished) continue;
      if (data.is_baseline(row)) {
        baseline.push_back(&row);
      } else if (std::ranges::none_of(row.parameters, [](double value) { return std::isnan(value); })) {
        arms[named[row.arm_name] = row.parameters].push_back(&row);
      } else if (named.contains(row.arm_name)) {
        arms[named[row.arm_name]].push_back(&row);
      }
    }
  }

  [[nodiscard]] ArmValues values_in(const std::vector<const DataRow*>& rows) const {
    ArmValues values(description_.problem.simulators.size() + 1);
    for (int source = 0; source < std::ssize(values); ++source) {
      for (const std::string& metric : description_.metrics) {
        std::vector<double> results;
        for (const DataRow* row : rows) {
          if (row->metric_name == metric && SourceId::of(*row).number() == source)
            results.push_back(row->mean);
        }
        values[source].push_back(mean_of(results));
      }
    }
    return values;
  }

  // A status quo outside the pool cannot be tested, so it is removed from the problem. Its values still set
  // the baseline and the missing thresholds, and turn relative constraints into absolute ones.
  void set_baseline(const UserData& data, const std::vector<const DataRow*>& control) {
    Problem& problem = description_.problem;
    const auto level_of = [&](const std::string& metric) {
      const double level = values_in(control)[0][metric_index(*this, metric)];
      if (std::isnan(level))
        throw InputError(fmt::format("{}: the status quo {} has no online result for {}", data.sheet.origin(),
                                     excerpt(*problem.status_quo), excerpt(metric)));
      return level;
    };
    description_.baseline =
        problem.status_quo ? level_of(problem.objective.metric) : default_baseline(*this, description_.pool);
    if (description_.status_quo) return;
    for (Constraint& constraint : problem.constraints) {
      if (std::exchange(constraint.relative, false))
        constraint.bound =
            level_of(constraint.metric) + std::abs(level_of(constraint.metric)) * constraint.bound / 100;
    }
    std::vector<Objective> objectives = problem.objectives();
    for (Objective& objective : objectives) {
      if (objectives.size() > 1 && !objective.threshold) objective.threshold = level_of(objective.metric);
    }
    problem.set_objectives(objectives);
    problem.status_quo.reset();
  }

  [[nodiscard]] Readings read(int source, const std::vector<Point>& arms) const override {
    Readings readings;
    for (const Point& arm : arms) {
      std::vector<Reading>& own = readings.emplace_back();
      for (const double value : values_[pool_->nearest(arm).value()].at(source))
        own.push_back({value, noise_sd_});
    }
    return readings;
  }

  double noise_sd_;
  double highest_gain_ = 0;
  std::string left_out_;
  std::optional<Domain> pool_;
  std::vector<ArmValues> values_;
};

// An arm's earlier readings are part of its latest, so they must not be averaged with it.
void keep_latest_readings(UserData& data) {
  const Evidence evidence = evidence_of(data);
  std::set<std::ptrdiff_t> superseded;
  for (const std::string& metric : data.metrics) {
    for (const Spell& spell : spells_of(evidence, metric)) superseded.insert(spell.begin(), spell.end() - 1);
  }
  std::erase_if(data.rows, [&](const DataRow& row) { return superseded.contains(&row - data.rows.data()); });
}

}  // namespace

ScenarioRecipe configure_table(OptionReader& reader) {
  const Texts paths{reader.text("problem", ""), reader.text("data", "")};
  const double noise_sd = reader.number("noise_sd", 0, {0, 1e100});
  if (paths[0].empty() || paths[1].empty())
    reader.refuse(paths[0].empty() ? "problem" : "data",
                  "a table needs the files 'problem' and 'data', as `mtbo fit` reads them");
  const ProblemFile file = read_problem(parse_yaml(read_file(paths[0], limits::kConfigBytes), paths[0]));
  if (file.problem.simulators.empty()) reader.refuse("problem", "it names no source besides online");
  UserData data = read_user_data(file, read_file(paths[1], limits::kDataBytes), paths[1], {});
  if (data.lacks_parameters) reader.refuse("data", "a table needs a column for each parameter");
  keep_latest_readings(data);
  level_trials(data);
  for (const std::string& warning : data.warnings) reader.warn("data", warning);
  // A table is identified by its contents, so its files may move.
  reader.exempt("problem");
  reader.exempt("data");
  for (const std::string& path : paths) reader.input_file(path);
  const auto table = std::make_shared<const TableScenario>(data, noise_sd);
  const Scenario::Description& description = table->description();
  if (!table->left_out().empty()) reader.warn("data", table->left_out());
  const int size = static_cast<int>(description.pool.size()) - (description.status_quo ? 1 : 0);
  return {.build = [table](int, BuildCache&) -> std::shared_ptr<const Scenario> { return table; },
          .version = 2,
          .budget = {.initial_online = std::min(5, size),
                     .initial_offline = std::min(20, size),
                     .rounds = 3,
                     .candidates = 20,
                     .online_per_round = 5,
                     .anchors = 0},
          .margin = table->highest_gain() / 20,
          .simulators = description.problem.simulators,
          .online_cost = description.problem.online_cost};
}

}  // namespace mtbo
