#include "experiments/study/reproduce/paper_studies.h"

#include <fmt/format.h>

#include "experiments/base/text.h"

namespace mtbo {

Texts PaperStudy::settings_from(Texts given) const {
  std::erase_if(given, [&](const std::string& setting) {
    return (setting.starts_with("scenario.") && text.find("recommender") == std::string::npos) ||
           (setting.starts_with("draws=") && !name.starts_with("learning_curves"));
  });
  given.insert(given.end(), fixed.begin(), fixed.end());
  return given;
}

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
  const int seeds = full ? 200 : 24;
  const auto optimization = [&](const std::string& methods, const std::string& more) {
    return fmt::format("seeds: {}\nscenario: {}\nmethods: [{}]\n{}", seeds, scenario(optimized_worlds, ""),
                       methods, more);
  };
  const char* pooling = "mtbo, {name: mtbo, label: pooled_batches, pool_batches: true}";
  const auto ranks = [](int low) {
    return fmt::format(
        "{{name: mtbo, label: low_rank, model: low_rank, rank: {}}}, "
        "{{name: mtbo, label: full_rank, model: low_rank, rank: 4}}",
        low);
  };
  const auto algorithm = [](const char* keys) {
    return fmt::format(
        "mtbo, online_only, {{name: mtbo_2019{0}}}, "
        "{{name: mtbo_2019, label: mtbo_2019_ml, inference: maximum_likelihood{0}}}, "
        "{{name: mtbo_2019, label: no_simulator, inference: maximum_likelihood{0}, "
        "budget: {{initial_offline: 0, candidates: 0, anchors: 0}}}}",
        keys);
  };
  // The authors' code takes the first online arms from the offline design, and does not scramble it.
  const std::string authors_start = "budget: {shared_design: true, scrambled_design: false}\n";
  const std::string fast_and_slow = fmt::format(
      "seeds: {}\nscenario: {{name: hartmann6, ramp_days: 15, noise_sd: 0.02}}\n"
      "budget: {{days: 20, days_per_round: 2, slots: 32, initial_offline: 0, candidates: 0}}\n"
      "methods: [fast_and_slow, {{name: long_tests, test_days: 16}}, "
      "{{name: long_tests, label: two_long_tests, test_days: 10}}, "
      "{{name: fast_and_slow, label: no_short_tests, long_share: 1}}]\n",
      full ? 40 : 12);

  // These scenarios are draws from a GP, where the correlation and the smoothness are what they are set to.
  const auto drawn = [&](const char* kind, const Texts& entries) {
    std::string config = fmt::format(
        "study: {}\nseeds: {}\nbudget: {{initial_online: 20, initial_offline: 100}}\nscenarios:\n", kind,
        worlds);
    for (const std::string& entry : entries)
      config += fmt::format("  - {{name: gp_sample, constraints: 0, worlds: {}, {}}}\n", worlds, entry);
    return config;
  };
  const std::string useless = "rho: 0, dimensions: 8";
  const std::string draws = fmt::format("draws: {}\n", full ? 25 : 10);
  const std::string curves = study("learning_curves", ", calibrate: strength") + draws +
                             "sweep: {scenario.target_rho2: [0.95, 0.8, 0.09]}\n";
  const std::string curve_controls =
      drawn("learning_curves",
            {"label: useless, " + useless, "label: also useless, world_seed: 100, " + useless,
             "label: exact, rho: 1, dimensions: 5, lengthscale: 0.5",
             "label: rough, rho: 0, dimensions: 2, lengthscale: 0.6, bias_lengthscale: 0.05"}) +
      "draws: 4\n";
  return {
      {"bias", "Bias of replay", study("bias")},
      {"bias_control", "", study("bias") + "policies: 32\n", {"scenario.strength=0"}},
      {"mechanisms", "Mechanisms", mechanisms},
      {"drift", "Drift", study("drift")},
      {"drift_control", "", study("drift"), {"scenario.drift=0"}},
      {"cross_validation", "Cross-validation", study("cross_validation")},
      {"cross_validation_control", "",
       drawn("cross_validation",
             {"label: useless, " + useless, "label: exact, rho: 1, dimensions: 2, lengthscale: 0.6"})},
      {"learning_curves_pool", "Learning curves, standardized on the pool", curves + "standardize: pool\n"},
      {"learning_curves_pool_control", "", curve_controls + "standardize: pool\n"},
      {"learning_curves", "Learning curves, standardized on the training set", curves},
      {"learning_curves_control", "", curve_controls},
      {"pooling", "A task per batch",
       optimization(pooling, "sweep: {scenario.baseline: [same_window, stale]}\n")},
      {"pooling_control", "", optimization(pooling, ""), {"scenario.drift=0"}},
      {"low_rank", "The rank of the task kernel", optimization(ranks(2), "")},
      {"low_rank_control", "",
       fmt::format("seeds: {0}\nscenario: {{name: gp_sample, rho: 0, worlds: {0}}}\nmethods: [{1}]\n", seeds,
                   ranks(1))},
      {"optimization", "Algorithm 1",
       optimization(algorithm(""), authors_start + "sweep: {scenario.dimensions: [10, 20]}\n")},
      {"hartmann6", "Appendix",
       fmt::format("seeds: {}\nscenario: hartmann6\nmethods: [{}]\n{}", full ? 200 : 50,
                   algorithm(", selection: expected"), authors_start)},
      {"fast_and_slow", "Short and long tests", fast_and_slow},
  };
}

}  // namespace mtbo
