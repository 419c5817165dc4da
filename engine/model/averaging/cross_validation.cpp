#include "engine/model/averaging/cross_validation.h"

#include <algorithm>

#include "engine/numerics/parallel.h"

namespace mtbo {

std::vector<HeldOut> cross_validate(const Dataset& data, const ModelOptions& options, int folds,
                                    RandomStream random, const FitState& start) {
  const std::vector<int> online = data.indices(Source::kOnline);
  folds = std::min(folds, static_cast<int>(online.size()));
  std::vector<HeldOut> results(online.size());
  parallel_for(folds, [&](int fold) {
    std::vector<int> held;
    for (std::size_t i = fold; i < online.size(); i += folds) held.push_back(online[i]);
    const FitResult fit = fit_surrogate(data.without(held), options, random.child(fold), start);
    const Surrogate& fitted = fit.surrogate;
    std::vector<std::vector<Prediction>> parts(held.size());
    for (const auto& member : fit.processes) {
      Dataset whole = member->data();
      for (const int row : held) whole.rows.push_back(data.rows[row]);
      const GaussianProcess process(std::move(whole), member->hyperparameters());
      for (int k = 0; k < std::ssize(held); ++k) {
        parts[k].push_back(process.leave_one_out(member->data().size() + k));
        results[fold + k * folds].noise_variance +=
            process.noise_variance(member->data().size() + k) / fitted.size();
      }
    }
    const std::vector<double> weights(fitted.size(), 1.0 / fitted.size());
    for (std::size_t k = 0; k < held.size(); ++k)
      results[fold + k * folds].prediction = mix(parts[k], weights);
  });
  return results;
}

std::vector<HeldOut> cross_validate_affine(const Dataset& data, const ModelOptions& single_task,
                                           RandomStream random) {
  const Surrogate simulator = fit_surrogate(data.only(Source::kOffline), single_task, random).surrogate;
  const std::vector<Row> rows = data.only(Source::kOnline).rows;
  std::vector<double> simulated;
  simulated.reserve(rows.size());
  for (const Row& row : rows) simulated.push_back(simulator.predict(row.point).mean);
  std::vector<HeldOut> results;
  for (std::size_t held = 0; held < rows.size(); ++held) {
    std::vector<double> x;
    std::vector<double> y;
    double excess = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (i == held) continue;
      x.push_back(simulated[i]);
      y.push_back(rows[i].value);
      excess -= rows[i].noise_variance;
    }
    const Line line = fit_line(x, y);
    double residual = 0;
    for (std::size_t i = 0; i < x.size(); ++i) residual += square(y[i] - line.intercept - line.slope * x[i]);
    const auto count = static_cast<double>(x.size());
    residual /= count - 2;
    // The variance is the scatter that noise does not explain, plus the uncertainty of the line itself.
    const double leverage =
        1 / count + square((simulated[held] - mean_of(x)) / standard_deviation(x)) / (count - 1);
    const double variance = std::max(0.0, residual + excess / count) + leverage * residual;
    results.push_back(
        {{line.intercept + line.slope * simulated[held], std::sqrt(variance)}, rows[held].noise_variance});
  }
  return results;
}

}  // namespace mtbo
