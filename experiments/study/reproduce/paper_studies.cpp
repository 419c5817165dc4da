#include "experiments/study/reproduce/paper_studies.h"

#include <fmt/format.h>

#include "experiments/base/text.h"

namespace mtbo {

std::vector<PaperStudy> paper_studies(bool full) {
  const int worlds = full ? 20 : 6;
  const int optimized_worlds = full ? 10 : 4;
  // Defaults were chosen on worlds 0 to 3, so the paper is tested on others.
  const auto scenario = [](int count, const std::string& more) {
    return fmt::format("{{name: recommender, world_seed: 100, worlds: {}{}}}", count, more);
  };
  const auto study = [&](const char* kind, const std::string& more = "") {
    return fmt::format("study: {}\nseeds: {}\nscenario: {}\n", kind, worlds, scenario(worlds, more));
  };

  std::string mechanisms = fmt::format("study: bias\nseeds: {}\npolicies: 64\nscenarios:\n", worlds);
  const std::vector<std::string> names{"model_error", "cascade", "satiation", "elasticity", "habit"};
  for (const std::string& alone : names) {
    std::string keys = fmt::format(", label: {} alone", alone);
    for (const std::string& other : names) keys += other == alone ? "" : fmt::format(", {}: 0", other);
    mechanisms += fmt::format("  - {}\n", scenario(worlds, keys));
  }
  const auto optimization = [&](const char* methods, const char* sweep) {
    return fmt::format("seeds: {}\nscenario: {}\nmethods: [{}]\nsweep: {{{}}}\n", full ? 200 : 24,
                       scenario(optimized_worlds, ""), methods, sweep);
  };
  return {
      {"bias", "Bias of replay", study("bias")},
      {"mechanisms", "Mechanisms", mechanisms},
      {"drift", "Drift", study("drift")},
      {"cross_validation", "Cross-validation", study("cross_validation")},
      {"learning_curves", "Learning curves",
       study("learning_curves", ", calibrate: strength") +
           fmt::format("draws: {}\nsweep: {{scenario.target_rho2: [0.95, 0.8, 0.09]}}\n", full ? 25 : 10)},
      {"pooling", "A task per batch",
       optimization("mtbo, {name: mtbo, label: pooled_batches, pool_batches: true}",
                    "scenario.baseline: [same_window, stale]")},
      {"optimization", "Algorithm 1",
       optimization("mtbo, mtbo_2019, online_only", "scenario.dimensions: [10, 20]")},
      {"hartmann6", "Appendix",
       fmt::format("seeds: {}\nscenario: hartmann6\nmethods: [mtbo, mtbo_2019, online_only]\n",
                   full ? 200 : 50)},
  };
}

}  // namespace mtbo
