#include "engine/diagnostics/sizing.h"

#include "engine/model/fitting/fit.h"
#include "mtbo/errors.h"

namespace mtbo {

TwoTaskPrior prior_from_simulator(const Dataset& data, RandomStream random) {
  const FitResult fit = fit_surrogate(data.only(Source::kOffline), kOnlineOnlyModel, random);
  const GaussianProcess& process = fit.process();
  std::vector<double> values;
  std::vector<double> noises;
  for (int row = 0; row < process.data().size(); ++row) {
    values.push_back(process.data().rows[row].value - process.offset(process.data().rows[row].task));
    noises.push_back(process.noise_variance(row));
  }
  const double spread = square(standard_deviation(values));
  if (spread == 0) throw InputError("the metric has the same value on every offline arm");
  const Hyperparameters& hyperparameters = process.hyperparameters();
  return {.kernel = hyperparameters.kernel,
          .lengthscales = hyperparameters.components[0].lengthscales,
          .variance = hyperparameters.task_covariance(kOnlineTask, kOnlineTask) / spread,
          .offline_noise_variance = mean_of(noises) / spread};
}

}  // namespace mtbo
