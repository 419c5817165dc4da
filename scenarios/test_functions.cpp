// The usual two-fidelity test functions: Forrester, Sobester and Keane's, and the three of Xiong,
// Qian and Wu.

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
  const auto build = [function, noise, bending = Bending(reader)](int world_seed, BuildCache&) {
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
            description.problem, noise.offline)});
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

}  // namespace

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
