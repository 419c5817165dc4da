#pragma once

#include "scenarios/scenario_table.h"
#include "tests/support/options.h"

namespace mtbo::testing {

/// Worlds are shared by all the calls of one test program.
template <typename Configure>
std::shared_ptr<const Scenario> built(const Configure& configure, Options options = {}, int world_seed = 0) {
  static BuildCache cache;
  return configured(configure, std::move(options)).build(world_seed, cache);
}

/// Of a recommender that is quick to build and to run.
inline Options with_few_users(Options options = {}) {
  options.insert({{"users", "512"}, {"training_sessions", "4000"}});
  return options;
}

}  // namespace mtbo::testing
