#pragma once

#include <vector>

#include "engine/numerics/sampling.h"
#include "recsys/experiments.h"

namespace mtbo::testing {

/// Not a whole number of SIMD blocks.
inline constexpr int kSmallWorldUsers = 300;
inline constexpr int kMsi = 0;

/// Quick to build, and with as many impressions of each item as the default world has.
inline const recsys::Platform& small_world() {
  static const recsys::Platform world(
      {.users = kSmallWorldUsers, .training_sessions = 1500, .population = {.num_items = 300}});
  return world;
}

inline std::vector<recsys::Policy> some_policies(int count, int dimensions = 10) {
  return sobol_points(count, dimensions, RandomStream(0).child("policies"));
}

inline std::vector<double> percents(const recsys::Effects& effects, int metric) {
  std::vector<double> values;
  values.reserve(effects.size());
  for (const auto& policy : effects) values.push_back(policy[metric].percent);
  return values;
}

}  // namespace mtbo::testing
