// The benchmark of the second online appendix of Letham and Bakshy (2019).

#include <array>
#include <cmath>

#include "engine/numerics/statistics.h"
#include "scenarios/function_scenario.h"
#include "scenarios/penalty.h"
#include "scenarios/scenario_table.h"

namespace mtbo {
namespace {

constexpr double kRadius = 1.25;

double hartmann(const Point& x) {
  using Row = std::array<double, 6>;
  constexpr std::array kDepths{1.0, 1.2, 3.0, 3.2};
  constexpr std::array<Row, 4> kSteepness{{{10, 3, 17, 3.5, 1.7, 8},
                                           {0.05, 10, 17, 0.1, 8, 14},
                                           {3, 3.5, 1.7, 10, 17, 8},
                                           {17, 8, 0.05, 10, 0.1, 14}}};
  constexpr std::array<Row, 4> kCentres{{{0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886},
                                         {0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991},
                                         {0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650},
                                         {0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381}}};
  double value = 0;
  for (int i = 0; i < 4; ++i) {
    double distance = 0;
    for (int j = 0; j < 6; ++j) distance += kSteepness[i][j] * square(x[j] - kCentres[i][j]);
    value -= kDepths[i] * std::exp(-distance);
  }
  return value;
}

double norm(const Point& x) {
  double sum = 0;
  for (const double coordinate : x) sum += square(coordinate);
  return std::sqrt(sum);
}

double distort(double value, double pivot, double below, double above) {
  return pivot + (value < pivot ? below : above) * (value - pivot);
}

}  // namespace

ScenarioRecipe configure_hartmann6(OptionReader& reader) {
  const double sem = reader.number("noise_sd", 0.1, {0, 100});
  const auto build = [sem, bending = Bending(reader), ramp_days = read_ramp_days(reader)](int world_seed,
                                                                                          BuildCache&) {
    const Scenario::Description description{.problem = {unit_parameters(6),
                                                        {"hartmann", Goal::kMinimize},
                                                        {{"norm", Limit::kAtMost, kRadius}},
                                                        {}},
                                            .metrics = {"hartmann", "norm"},
                                            .penalty = kBuiltInPenalty,
                                            .optimum = -3.32237};
    const RandomStream random = RandomStream(world_seed).child("hartmann6");
    const auto usual_hartmann = [](const Point& x) { return distort(hartmann(x), -0.35, 1.5, 6); };
    const auto usual_norm = [](const Point& x) { return distort(norm(x), kRadius, 0.8, 4); };
    return std::make_shared<const FunctionScenario>(
        description, std::vector<NoisyFunction>{{hartmann, sem}, {norm, sem}},
        std::vector<NoisyFunction>{
            {bending.simulator_of(hartmann, usual_hartmann, description.problem, random.child(0)), sem},
            {bending.simulator_of(norm, usual_norm, description.problem, random.child(1)), sem}},
        ramp_days);
  };
  return {.build = build,
          .budget = {.initial_online = 5,
                     .initial_offline = 20,
                     .rounds = 3,
                     .candidates = 20,
                     .online_per_round = 5,
                     .anchors = 0},
          .margin = 0.1};
}

}  // namespace mtbo
