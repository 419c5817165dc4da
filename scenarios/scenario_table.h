#pragma once

#include <vector>

#include "mtbo/scenario.h"

namespace mtbo {

ScenarioRecipe configure_recommender(OptionReader& reader);
ScenarioRecipe configure_hartmann6(OptionReader& reader);
ScenarioRecipe configure_gp_sample(OptionReader& reader);
ScenarioRecipe configure_forrester(OptionReader& reader);
ScenarioRecipe configure_currin(OptionReader& reader);
ScenarioRecipe configure_park(OptionReader& reader);
ScenarioRecipe configure_borehole(OptionReader& reader);
ScenarioRecipe configure_branin_currin(OptionReader& reader);
ScenarioRecipe configure_dtlz2(OptionReader& reader);

inline std::vector<ScenarioEntry> built_in_scenarios() {
  return {
      {"recommender", "a feed ranker with a biased, drifting replay simulator", configure_recommender},
      {"hartmann6", "the constrained benchmark of the paper's appendix", configure_hartmann6},
      {"gp_sample", "a draw from the multi-task prior, at any correlation", configure_gp_sample},
      {"forrester", "two-fidelity test function in 1 dimension", configure_forrester},
      {"currin", "two-fidelity test function in 2 dimensions", configure_currin},
      {"park", "two-fidelity test function in 4 dimensions", configure_park},
      {"borehole", "two-fidelity test function in 8 dimensions", configure_borehole},
      {"branin_currin", "test function with two objectives in 2 dimensions", configure_branin_currin},
      {"dtlz2", "test function with two to four objectives and a spherical front", configure_dtlz2},
  };
}

}  // namespace mtbo
