#include "experiments/bench/arm_check.h"

#include <fmt/format.h>

#include <cmath>

#include "mtbo/errors.h"

namespace mtbo {

void check_arms(const Problem& problem, const std::vector<Point>& arms, int count) {
  if (std::ssize(arms) > count) {
    throw InputError(fmt::format("too many arms: {} where at most {} were asked for", arms.size(), count));
  }
  for (const Point& arm : arms) {
    if (arm.size() != problem.parameters.size()) {
      throw InputError(
          fmt::format("an arm has {} values for {} parameters", arm.size(), problem.dimensions()));
    }
    for (std::size_t j = 0; j < arm.size(); ++j) {
      const Parameter& parameter = problem.parameters[j];
      if (std::isnan(arm[j]) || arm[j] < parameter.lower || arm[j] > parameter.upper) {
        throw InputError(fmt::format("an arm is out of bounds: {} is {}, outside [{}, {}]", parameter.name,
                                     arm[j], parameter.lower, parameter.upper));
      }
      if (parameter.integer && arm[j] != std::round(arm[j])) {
        throw InputError(
            fmt::format("{} is an integer parameter, but an arm has {}", parameter.name, arm[j]));
      }
      if (!parameter.admits(arm[j]))
        throw InputError(
            fmt::format("{} is {}, which is not among its steps or values", parameter.name, arm[j]));
    }
    if (!problem.admits(arm)) throw InputError("an arm breaks one of the parameter_constraints");
  }
}

}  // namespace mtbo
