#include "experiments/study/kind.h"

#include <algorithm>
#include <cmath>

#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {

const std::vector<StudyEntry>& studies() {
  static const std::vector<StudyEntry> entries{
      {kOptimization,
       {{"trace",
         {{"round", "num_online", "num_offline", "best_tested", "recommended", "recommended_feasible",
           "score"}}},
        {"observations",
         {{"arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem", "true_value"}}},
        {"diagnostics", {{"round", "name", "value"}}}},
       configure_optimization},
      {"bias",
       {{"bias", {{"arm_name", "metric_name", "online", "offline"}}},
        {"policies", {{"arm_name", "name", "value"}}}},
       configure_bias},
      {"drift", {{"drift", {{"trial_index", "arm_name", "metric_name", "offline"}}}}, configure_drift},
      {"cross_validation",
       {{"cross_validation",
         {{"model", "arm_name", "metric_name", "observed", "sem", "true_value", "predicted", "sd"}}}},
       configure_cross_validation},
      {"learning_curves",
       {{"curves",
         {{"model", "prior", "metric_name", "num_online", "num_offline", "mse", "mse_sem", "true_mse",
           "lengthscale_low", "lengthscale", "lengthscale_high"}}},
        {"bounds", {{"curve", "prior", "metric_name", "num_online", "num_offline", "mse"}}}},
       configure_learning_curves},
  };
  return entries;
}

const StudyEntry& study_named(const std::string& name) {
  const auto found = std::ranges::find(studies(), name, &StudyEntry::name);
  if (found == studies().end()) throw InputError("unknown study " + excerpt(name));
  return *found;
}

double seconds_to_fit(int observations) {
  const double size = observations / 100.0;
  return 2e-4 + 3e-3 * size * size + 1e-3 * std::pow(size, 3);
}

}  // namespace mtbo
