#include "scenarios/measure.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/evolution_search.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/quadratic_search.h"
#include "engine/numerics/sampling.h"
#include "engine/numerics/statistics.h"
#include "engine/problem/hypervolume.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

// The search for the best value uses this penalty, since the scenario's own may be unknown.
constexpr double kSearchPenalty = 3;

double search_penalty(const Scenario::Description& description) {
  return description.penalty_weights.empty() ? kSearchPenalty : description.penalty;
}

// This search and the next return the best feasible improvement that they find.
double search_by_evolution(const Scenario& scenario, RandomStream random) {
  const Problem& problem = scenario.description().problem;
  const Judge judge(scenario);
  // Returns the fitness of points of the unit cube, and keeps the best feasible improvement in `best`.
  const auto evaluate = [&](std::vector<Point> arms, double& best) {
    for (Point& arm : arms) arm = problem.from_unit(arm);
    std::vector<double> fitness;
    for (const std::vector<Reading>& truth : scenario.online(arms)) {
      const Standing standing = judge(truth);
      if (standing.feasible()) best = std::max(best, standing.improvement);
      fitness.push_back(standing.improvement - search_penalty(scenario.description()) * standing.violation);
    }
    return fitness;
  };

  double best = -kInfinity;
  const std::vector<Point> survey = sobol_points(512, problem.dimensions(), random.child("survey"));
  std::vector<double> fitness = evaluate(survey, best);
  constexpr int kSearches = 2;
  std::vector<Point> starts;
  for (int search = 0; search < kSearches; ++search) {
    const auto top = std::ranges::max_element(fitness);
    starts.push_back(survey[top - fitness.begin()]);
    *top = -kInfinity;
  }
  std::vector<double> ends(kSearches, best);
  parallel_for(kSearches, [&](int search) {
    evolution_search([&](const std::vector<Point>& arms) { return evaluate(arms, ends[search]); },
                     starts[search], 20 + 7 * problem.dimensions(), random.child(search));
  });
  return std::ranges::max(ends);
}

double search_by_regression(const TruthSample& sample, RandomStream random) {
  const Problem& problem = sample.scenario.description().problem;
  const Judge judge(sample.scenario);
  double best = -kInfinity;
  const auto outcomes_of = [&](const Readings& readings) {
    Outcomes outcomes;
    for (const std::vector<Reading>& truth : readings) {
      const Standing standing = judge(truth);
      if (standing.feasible()) best = std::max(best, standing.improvement);
      std::ranges::copy(standing.slacks, std::back_inserter(outcomes.emplace_back(1, standing.improvement)));
    }
    return outcomes;
  };
  const auto evaluate = [&](std::vector<Point> arms) {
    for (Point& arm : arms) arm = problem.from_unit(arm);
    return outcomes_of(sample.scenario.online(arms));
  };
  std::vector<Point> points = sample.arms;
  for (Point& point : points) point = problem.to_unit(point);
  quadratic_search(evaluate, std::move(points), outcomes_of(sample.readings),
                   search_penalty(sample.scenario.description()), random);
  return best;
}

}  // namespace

std::vector<Point> survey_arms(const Scenario& scenario, int count, RandomStream random) {
  const std::vector<Point>& pool = scenario.description().pool;
  if (pool.empty()) return space_filling_design(scenario.description().problem, count, random);
  std::vector<Point> arms;
  for (const int place : permutation(static_cast<int>(pool.size()), random)) {
    if (std::ssize(arms) < count && pool[place] != scenario.description().status_quo)
      arms.push_back(pool[place]);
  }
  return arms;
}

int metric_index(const Scenario& scenario, const std::string& metric) {
  const std::vector<std::string>& metrics = scenario.description().metrics;
  const auto found = std::ranges::find(metrics, metric);
  if (found == metrics.end()) throw InputError("the scenario has no metric '" + metric + "'");
  return static_cast<int>(found - metrics.begin());
}

std::vector<double> values_of(const Readings& readings, int metric) {
  std::vector<double> values;
  values.reserve(readings.size());
  for (const std::vector<Reading>& arm : readings) values.push_back(arm[metric].value);
  return values;
}

Judge::Judge(const Scenario& scenario, double best_score) : scenario_(scenario) {
  const Scenario::Description& description = scenario.description();
  scoring_ = {description.baseline, {description.penalty, description.penalty_weights}, best_score};
  if (description.problem.has_several_objectives() && description.status_quo)
    status_quo_ = scenario.online({*description.status_quo}).at(0);
  for (const Constraint& constraint : description.problem.constraints) {
    if (!constraint.relative) continue;
    if (!description.status_quo)
      throw InputError("a relative constraint needs the scenario to have a status quo");
    if (status_quo_.empty()) status_quo_ = scenario.online({*description.status_quo}).at(0);
    if (status_quo_.at(metric_index(scenario, constraint.metric)).value == 0 && constraint.bound != 0) {
      throw InputError("the status quo's '" + constraint.metric +
                       "' is 0, so a percent change against it means nothing");
    }
  }
}

Standing standing_of(const Problem& problem, const Scoring& scoring, const ValueOf& arm,
                     const ValueOf& status_quo) {
  Standing standing{.objective = arm(problem.objective.metric)};
  standing.improvement = problem.objective.sign() * (standing.objective - scoring.baseline);
  const Preference& preference = scoring.preference;
  std::vector<double> violations;
  for (const Constraint& constraint : problem.constraints) {
    double value = arm(constraint.metric);
    if (const double level = constraint.relative ? status_quo(constraint.metric) : 0; level != 0)
      value = 100 * (value - level) / std::abs(level);
    const double slack = constraint.sign() * (value - constraint.bound);
    const double weight = preference.weight(static_cast<int>(violations.size()));
    standing.slacks.push_back(weight * slack);
    standing.violation += weight * violations.emplace_back(std::max(0.0, -slack));
  }
  if (problem.has_several_objectives()) {
    for (const Objective& one : problem.objectives())
      standing.outcome.push_back(
          one.sign() * (arm(one.metric) - (one.threshold ? *one.threshold : status_quo(one.metric))));
    standing.objective = standing.improvement = hypervolume({standing.outcome});
    standing.score = standing.feasible() ? standing.objective : 0;
    return standing;
  }
  const double credit =
      preference.weights.empty() ? standing.improvement : std::fmin(standing.improvement, scoring.best_score);
  const double penalized = credit + preference.utility(0, static_cast<int>(violations.size()),
                                                       [&](int k) { return violations[k]; });
  // An unknown penalty matters only to a broken constraint. Adding zero clears the sign of -0.
  standing.score = std::max(standing.feasible() ? standing.improvement : penalized, 0.0) + 0.0;
  return standing;
}

Standing Judge::operator()(const std::vector<Reading>& truth) const {
  const Scenario::Description& description = scenario_.description();
  const auto among = [&](const std::vector<Reading>& readings) {
    return [&](const std::string& metric) { return readings[metric_index(scenario_, metric)].value; };
  };
  return standing_of(description.problem, scoring_, among(truth), among(status_quo_));
}

TruthSample::TruthSample(const Scenario& sampled)
    : scenario(sampled),
      arms(survey_arms(sampled, std::max(512, static_cast<int>(sampled.description().pool.size())),
                       RandomStream(0).child("fresh policies"))),
      readings(sampled.online(arms)) {}

double true_correlation(const TruthSample& sample) {
  const Problem& problem = sample.scenario.description().problem;
  if (problem.simulators.empty()) return kNaN;
  const int objective = metric_index(sample.scenario, problem.objective.metric);
  return correlation(values_of(sample.readings, objective),
                     values_of(sample.scenario.offline(sample.arms, std::nullopt), objective));
}

double search_best_objective(const TruthSample& sample) {
  const Scenario& scenario = sample.scenario;
  const Problem& problem = scenario.description().problem;
  const RandomStream random = RandomStream(0).child("best known");
  const double best = scenario.description().is_smooth ? search_by_regression(sample, random)
                                                       : search_by_evolution(scenario, random);
  return std::isfinite(best) ? scenario.description().baseline + problem.objective.sign() * best : kNaN;
}

}  // namespace mtbo
