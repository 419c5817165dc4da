#include <fmt/format.h>

#include <cmath>

#include "scenarios/function_scenario.h"
#include "scenarios/penalty.h"
#include "scenarios/random_function.h"
#include "scenarios/scenario_table.h"

namespace mtbo {
namespace {

struct SampleOptions {
  int dimensions;
  int constraints;
  double rho;
  double lengthscale;
  std::optional<double> bias_lengthscale;
  bool from_prior;
  RelativeNoise noise;
  int simulator;
};

std::shared_ptr<const Scenario> draw_scenario(const SampleOptions& options, RandomStream random) {
  double rho = options.rho;
  std::vector lengthscales(options.dimensions, options.lengthscale);
  if (options.from_prior) {
    rho = 2 * random.uniform() - 1;
    for (double& lengthscale : lengthscales) {  // Gamma(2, 5) is the sum of two exponentials.
      lengthscale = -std::log(random.uniform()) / 5;
      lengthscale -= std::log(random.uniform()) / 5;
    }
  }
  const std::vector<double> bias_lengthscales =
      options.bias_lengthscale ? std::vector(options.dimensions, *options.bias_lengthscale) : lengthscales;

  Scenario::Description description{.problem = {unit_parameters(options.dimensions), {"objective"}, {}, {}},
                                    .metrics = {"objective"},
                                    .penalty = kBuiltInPenalty,
                                    .unit = "prior sd",
                                    .facts = {{"prior_rho", rho}}};
  std::vector<NoisyFunction> online;
  std::vector<NoisyFunction> offline;
  for (int m = 0; m <= options.constraints; ++m) {
    const RandomFunction truth(lengthscales, random.child("truth").child(m));
    const RandomFunction bias(
        bias_lengthscales,
        (options.simulator == 0 ? random : random.child(options.simulator)).child("bias").child(m));
    const auto simulator = [=](const Point& x) {
      return rho * truth(x) + std::sqrt(1 - rho * rho) * bias(x);
    };
    online.push_back(with_relative_noise(truth, description.problem, options.noise.online));
    offline.push_back(with_relative_noise(simulator, description.problem, options.noise.offline));
    if (m == 0) {
      centre_status_quo(description, truth);
      continue;
    }
    // Half a prior sd of slack keeps the status quo feasible.
    description.metrics.push_back(fmt::format("constraint_{}", m));
    description.problem.constraints.push_back(
        {description.metrics.back(), Limit::kAtLeast, truth(Point(options.dimensions, 0.5)) - 0.5});
  }
  return std::make_shared<const FunctionScenario>(description, online, offline);
}

}  // namespace

ScenarioRecipe configure_gp_sample(OptionReader& reader) {
  constexpr double kRho = 0.8;
  constexpr double kLengthscale = 0.4;
  const SampleOptions options{reader.integer("dimensions", 4, {1, 50}),
                              reader.integer("constraints", 1, {0, 8}),
                              reader.number("rho", kRho, {-1, 1}),
                              reader.number("lengthscale", kLengthscale, {0.02, 100}),
                              reader.optional_number("bias_lengthscale", {0.02, 100}),
                              reader.flag("from_prior", false),
                              RelativeNoise(reader),
                              reader.simulator()};
  for (const auto& [key, given] : {std::pair("rho", options.rho != kRho),
                                   std::pair("lengthscale", options.lengthscale != kLengthscale)}) {
    if (given && options.from_prior) reader.warn(key, "has no effect, since from_prior draws it");
  }
  return {.build =
              [options](int world_seed, BuildCache&) {
                return draw_scenario(options, RandomStream(world_seed).child("gp_sample"));
              },
          .budget = {.initial_online = 10,
                     .initial_offline = 50,
                     .rounds = 3,
                     .candidates = 15,
                     .online_per_round = 5,
                     .anchors = 0},
          .margin = 0.1,
          .megabytes = 0.0015 * (options.constraints + 1) * (64 + 8 * options.dimensions),
          .truth_key = fmt::format("gp_sample {} {} {} {}", options.dimensions, options.constraints,
                                   options.lengthscale, options.from_prior)};
}

}  // namespace mtbo
