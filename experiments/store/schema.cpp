#include "experiments/store/schema.h"

#include <map>

namespace mtbo {

Texts frozen_columns(const std::string& table) {
  // The columns that version 2 adds follow from those of version 1.
  static const std::map<std::string, Texts> version_1{
      {"trace",
       {"round", "num_online", "num_offline", "best_tested", "recommended", "recommended_feasible", "score"}},
      {"observations", {"arm_name", "trial_type", "trial_index", "metric_name", "mean", "sem", "true_value"}},
      {"diagnostics", {"round", "name", "value"}},
      {"bias", {"arm_name", "metric_name", "online", "offline"}},
      {"policies", {"arm_name", "name", "value"}},
      {"drift", {"trial_index", "arm_name", "metric_name", "offline"}},
      {"cross_validation",
       {"model", "arm_name", "metric_name", "observed", "sem", "true_value", "predicted", "sd"}},
      {"curves",
       {"model", "prior", "metric_name", "num_online", "num_offline", "mse", "mse_sem", "true_mse",
        "lengthscale_low", "lengthscale", "lengthscale_high"}},
      {"bounds", {"curve", "prior", "metric_name", "num_online", "num_offline", "mse"}},
      {"failures", {"round", "message"}},
      {"timings", {"cpu_seconds", "wall_seconds"}}};
  const auto found = version_1.find(table);
  return found == version_1.end() ? Texts() : found->second;
}

}  // namespace mtbo
