// Let the prior at some points be N(mu, K), and the posterior N(m, S). With D = K - S, results of mu + K D^-1
// (m - mu) whose noise has the covariance S + S D^-1 S give that same posterior.

#include "engine/model/sparse/condensation.h"

#include <set>

#include "engine/model/fitting/log_posterior.h"
#include "engine/numerics/matrix.h"
#include "mtbo/errors.h"

namespace mtbo {
Dataset condensed(const Dataset& data, const GaussianProcess& simulator) {
  const Hyperparameters& hyperparameters = simulator.hyperparameters();
  // The first batch has no offset, so it shows the function that the online task shares.
  const int task =
      static_cast<int>(std::ranges::find(data.tasks, Source::kOffline, &Task::source) - data.tasks.begin());
  const double variance = hyperparameters.variance(task);
  const std::vector<Point> online = data.points(Source::kOnline);
  const std::set<Point> distinct(online.begin(), online.end());
  const std::vector<Point> points(distinct.begin(), distinct.end());
  const std::vector tasks(points.size(), task);
  const auto size = std::ssize(points);
  const JointPosterior prior =
      GaussianProcess(simulator.data().select({}), hyperparameters).joint(points, tasks);
  const JointPosterior posterior = simulator.joint(points, tasks);
  const Matrix left = columns_of(posterior.covariance, size);
  Matrix explained = columns_of(prior.covariance, size) - left;
  for (int i = 0; i < size; ++i) explained(i, i) += 1e-7 * variance;
  const Matrix whitener = whitener_of(explained);
  if (whitener.size() == 0) throw NumericalError("a simulator's rows cannot be condensed");
  const Matrix whitened = product(whitener, left);
  const Matrix noise = left + inner_products(whitened, whitened);
  const Vector shifts = vector_of(posterior.mean) - vector_of(prior.mean);
  const Vector pulls = inner_products(whitened, product(whitener, shifts));

  Dataset result = data.select(data.indices(Source::kOnline));
  const std::vector<Units> units = measure_units(simulator.data(), TaskKernel::kMultiTask);
  // A summary stores its noise in units of each row's own variance, and any variance serves as that unit.
  const auto summary = std::make_shared<SummaryNoise>();
  for (int i = 0; i < size; ++i) {
    result.rows.push_back({points[i], task, posterior.mean[i] + pulls[i], variance, i});
    for (int j = 0; j <= i; ++j) summary->lower_triangle.push_back(noise(i, j) / variance);
  }
  for (int t = task; t < result.num_tasks(); ++t) {
    result.tasks[t].summary = summary;
    result.tasks[t].units = units[t];
  }
  return result;
}

}  // namespace mtbo
