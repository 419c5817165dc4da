// The usual two-fidelity test functions: Forrester, Sobester and Keane's, and the three of Xiong,
// Qian and Wu. Branin-Currin and DTLZ2 (Deb, Thiele, Laumanns and Zitzler) have several objectives.

#include <algorithm>
#include <cmath>
#include <numbers>

#include "engine/numerics/statistics.h"
#include "scenarios/function_scenario.h"
#include "scenarios/penalty.h"
#include "scenarios/scenario_table.h"

namespace mtbo {
namespace {

struct TestFunction {
  std::vector<Parameter> parameters;
  Goal goal;
  double (*high_fidelity)(const Point&);
  double (*low_fidelity)(const Point&);
  double optimum;
  /// The tolerated loss of score is about a fiftieth of what can be gained over the status quo.
  double margin;
};

ScenarioRecipe configure(OptionReader& reader, const TestFunction& function) {
  const RelativeNoise noise(reader);
  const auto build = [function, noise, bending = Bending(reader), ramp_days = read_ramp_days(reader)](
                         int world_seed, BuildCache&) {
    Scenario::Description description{.problem = {function.parameters, {"objective", function.goal}, {}, {}},
                                      .metrics = {"objective"},
                                      .penalty = kBuiltInPenalty,
                                      .optimum = function.optimum};
    centre_status_quo(description, function.high_fidelity);
    return std::make_shared<const FunctionScenario>(
        description,
        std::vector{with_relative_noise(function.high_fidelity, description.problem, noise.online)},
        std::vector{with_relative_noise(
            bending.simulator_of(function.high_fidelity, function.low_fidelity, description.problem,
                                 RandomStream(world_seed).child("test function")),
            description.problem, noise.offline)},
        ramp_days);
  };
  const int dimensions = static_cast<int>(function.parameters.size());
  return {.build = build, .budget = test_function_budget(dimensions), .margin = function.margin};
}

double forrester(const Point& x) { return square(6 * x[0] - 2) * std::sin(12 * x[0] - 4); }

double forrester_low(const Point& x) { return 0.5 * forrester(x) + 10 * (x[0] - 0.5) - 5; }

double currin(const Point& x) {
  const double a = x[0];
  const double damping = x[1] > 0 ? 1 - std::exp(-0.5 / x[1]) : 1;
  return damping * (((2300 * a + 1900) * a + 2092) * a + 60) / (((100 * a + 500) * a + 4) * a + 20);
}

double currin_low(const Point& x) {
  double sum = 0;
  for (const double first : {x[0] + 0.05, x[0] - 0.05}) {
    for (const double second : {x[1] + 0.05, std::max(0.0, x[1] - 0.05)}) sum += currin({first, second});
  }
  return sum / 4;
}

// The usual form divides by x1, so x1 is moved inside the root to keep the function defined at 0.
double park(const Point& x) {
  return (std::sqrt(square(x[0]) + (x[1] + square(x[2])) * x[3]) - x[0]) / 2 +
         (x[0] + 3 * x[3]) * std::exp(1 + std::sin(x[2]));
}

double park_low(const Point& x) {
  return (1 + std::sin(x[0]) / 10) * park(x) - 2 * x[0] + square(x[1]) + square(x[2]) + 0.5;
}

double borehole_flow(const Point& x, double scale, double resistance) {
  const double log_ratio = std::log(x[1] / x[0]);
  return scale * x[2] * (x[3] - x[5]) /
         (log_ratio * (resistance + 2 * x[6] * x[2] / (log_ratio * square(x[0]) * x[7]) + x[2] / x[4]));
}

double borehole(const Point& x) { return borehole_flow(x, 2 * std::numbers::pi, 1); }

double borehole_low(const Point& x) { return borehole_flow(x, 5, 1.5); }

double branin(const Point& x) {
  constexpr double kPi = std::numbers::pi;
  const double a = 15 * x[0] - 5;
  return square(15 * x[1] - 5.1 / (4 * kPi * kPi) * a * a + 5 / kPi * a - 6) +
         10 * (1 - 1 / (8 * kPi)) * std::cos(a) + 10;
}

// The first count - 1 parameters are angles on a sphere, whose radius the others raise from 1.
double dtlz2(const Point& x, int objective, int count) {
  double value = 1;
  for (std::size_t j = count - 1; j < x.size(); ++j) value += square(x[j] - 0.5);
  for (int j = 0; j < count - 1 - objective; ++j) value *= std::cos(std::numbers::pi / 2 * x[j]);
  return objective == 0 ? value : value * std::sin(std::numbers::pi / 2 * x[count - 1 - objective]);
}

struct MinimizedFunction {
  std::string metric;
  double threshold = 0;
  std::function<double(const Point&)> value;
};

ScenarioRecipe configure_front(OptionReader& reader, int dimensions,
                               const std::vector<MinimizedFunction>& functions, double margin) {
  Scenario::Description description{
      .problem = {unit_parameters(dimensions), {}, {}, {}}, .metrics = {}, .penalty = kBuiltInPenalty};
  std::vector<Objective> objectives;
  for (const MinimizedFunction& function : functions) {
    objectives.push_back({function.metric, Goal::kMinimize, function.threshold});
    description.metrics.push_back(function.metric);
  }
  description.problem.set_objectives(objectives);
  const RelativeNoise noise(reader);
  const auto build = [=, bending = Bending(reader, 0.8), ramp_days = read_ramp_days(reader)](int world_seed,
                                                                                             BuildCache&) {
    std::vector<NoisyFunction> online;
    std::vector<NoisyFunction> offline;
    for (const MinimizedFunction& function : functions) {
      const RandomStream random = RandomStream(world_seed).child("test function").child(function.metric);
      online.push_back(with_relative_noise(function.value, description.problem, noise.online));
      offline.push_back(
          with_relative_noise(bending.simulator_of(function.value, {}, description.problem, random),
                              description.problem, noise.offline));
    }
    return std::make_shared<const FunctionScenario>(description, online, offline, ramp_days);
  };
  return {.build = build,
          .budget = {.initial_online = 2 * (dimensions + 1),
                     .initial_offline = 15 * dimensions,
                     .rounds = 6,
                     .candidates = 12,
                     .online_per_round = 4,
                     .anchors = 0},
          .margin = margin};
}

}  // namespace

ScenarioRecipe configure_branin_currin(OptionReader& reader) {
  return configure_front(reader, 2, {{"branin", 18, branin}, {"currin", 6, currin}}, 1);
}

ScenarioRecipe configure_dtlz2(OptionReader& reader) {
  const int dimensions = reader.integer("dimensions", 6, {2, 30});
  const int count = reader.integer("objectives", 3, {2, kMostObjectives});
  if (dimensions < count) reader.refuse("dimensions", "must be at least the number of objectives");
  std::vector<MinimizedFunction> functions(count);
  for (int k = 0; k < count; ++k)
    functions[k] = {std::string("f") + std::to_string(k + 1), 1.1,
                    [=](const Point& x) { return dtlz2(x, k, count); }};
  return configure_front(reader, dimensions, functions, 0.01);
}

ScenarioRecipe configure_forrester(OptionReader& reader) {
  return configure(reader, {unit_parameters(1), Goal::kMinimize, forrester, forrester_low, -6.02074, 0.15});
}

ScenarioRecipe configure_currin(OptionReader& reader) {
  return configure(reader, {unit_parameters(2), Goal::kMaximize, currin, currin_low, 13.79872, 0.15});
}

ScenarioRecipe configure_park(OptionReader& reader) {
  return configure(reader, {unit_parameters(4), Goal::kMaximize, park, park_low, 25.58925, 0.3});
}

ScenarioRecipe configure_borehole(OptionReader& reader) {
  const std::vector<Parameter> parameters{{"well_radius", 0.05, 0.15},
                                          {"influence_radius", 100, 50000},
                                          {"upper_transmissivity", 63070, 115600},
                                          {"upper_head", 990, 1110},
                                          {"lower_transmissivity", 63.1, 116},
                                          {"lower_head", 700, 820},
                                          {"length", 1120, 1680},
                                          {"conductivity", 9855, 12045}};
  return configure(reader, {parameters, Goal::kMaximize, borehole, borehole_low, 309.57559, 5});
}

}  // namespace mtbo
