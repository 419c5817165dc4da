#pragma once

#include <array>

#include "engine/model/model_options.h"

namespace mtbo {

/// A model that the option `model` can name.
struct ModelEntry {
  const char* name;
  ModelFit fit;
  /// Only `fit_gaussian_process` reads this.
  TaskKernel tasks = TaskKernel::kMultiTask;
};

FitResult fit_offline_kernel(const FitInput& input);

inline constexpr std::array kModels{
    ModelEntry{"multi_task", fit_gaussian_process},
    ModelEntry{"low_rank", fit_gaussian_process, TaskKernel::kLowRank},
    ModelEntry{"autoregressive", fit_gaussian_process, TaskKernel::kAutoregressive},
    ModelEntry{"pooled", fit_gaussian_process, TaskKernel::kPooled},
    ModelEntry{"offline_kernel", fit_offline_kernel},
};

}  // namespace mtbo
