#include "engine/methods/joint_models.h"

#include "engine/evidence/thinning.h"
#include "engine/numerics/parallel.h"

namespace mtbo {

std::vector<Surrogate> JointModels::refit(const History& history, RandomStream random) {
  constexpr int kMostRowsOfEach = 120;
  const std::vector<std::string> metrics = history.problem().metrics();
  states_.resize(metrics.size());
  std::vector<Surrogate> surrogates(metrics.size());
  parallel_for(static_cast<int>(metrics.size()), [&](int m) {
    const Dataset data = history.dataset(metrics[m]);
    const Dataset sample = thinned(data, kMostRowsOfEach, kMostRowsOfEach, sampling_);
    const FitResult fit = fit_surrogate(sample, options_, random.child(m), states_[m]);
    states_[m] = fit.state;
    const bool is_whole =
        sample.size() == data.size() || fit.process().data().num_tasks() != data.num_tasks();
    surrogates[m] = {{is_whole ? fit.processes[0]
                               : std::make_shared<GaussianProcess>(data, fit.process().hyperparameters())}};
    if (m == 0) correlation_ = fit.correlation;
  });
  return surrogates;
}

}  // namespace mtbo
