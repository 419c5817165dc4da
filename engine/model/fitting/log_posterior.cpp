#include "engine/model/fitting/log_posterior.h"

#include <algorithm>
#include <cmath>

#include "engine/model/gp/likelihood.h"
#include "engine/numerics/statistics.h"

namespace mtbo {

std::vector<Units> measure_units(const Dataset& data, TaskKernel tasks) {
  std::vector<Units> units;
  for (const Task& task : data.tasks) {
    // A source's batches are standardized together. Centring each alone would hide that later batches score
    // higher.
    std::vector<double> values;
    std::vector<double> noise{0};
    for (const Row& row : data.rows) {
      if (tasks != TaskKernel::kPooled && !data.tasks[row.task].shares_source(task)) continue;
      values.push_back(row.value);
      if (row.noise_variance > 0) noise.push_back(std::sqrt(row.noise_variance));
    }
    const double centre = values.empty() ? 0 : mean_of(values);
    double spread = standard_deviation(values);
    if (!(spread > 1e-12 * std::abs(centre))) spread = std::ranges::max(noise);
    if (spread == 0) spread = centre == 0 ? 1 : std::abs(centre);
    units.push_back(task.units.value_or(Units{centre, spread}));
  }
  return units;
}

Dataset LogPosterior::standardize(Dataset data, const std::vector<Units>& units) {
  for (Row& row : data.rows) {
    row.value = (row.value - units[row.task].centre) / units[row.task].spread;
    row.noise_variance /= square(units[row.task].spread);
  }
  for (int t = 0; t < data.num_tasks(); ++t) data.tasks[t].offset_sd /= units[t].spread;
  std::ranges::stable_sort(data.rows, {}, &Row::task);
  return data;
}

LogPosterior::LogPosterior(const Dataset& data, const ModelOptions& options)
    : data_(data),
      options_(options),
      units_(measure_units(data, options.tasks)),
      standardized_(standardize(data, units_)),
      parameterization_(standardized_, options),
      likelihood_(make_likelihood(standardized_)) {
  for (const Coordinate& coordinate : parameterization_.coordinates()) {
    box_.lower.push_back(coordinate.lower);
    box_.upper.push_back(coordinate.upper);
  }
  fix(options.fixed);
}

LogPosterior::~LogPosterior() = default;

std::vector<double> LogPosterior::start(const FitState& state) const {
  std::vector<double> point;
  for (const Coordinate& coordinate : parameterization_.coordinates()) {
    const auto known = state.find(coordinate.name);
    point.push_back(known == state.end() ? coordinate.start : known->second);
  }
  return point;
}

FitState LogPosterior::state(std::span<const double> point) const {
  FitState named;
  for (std::size_t j = 0; j < point.size(); ++j) named[parameterization_.coordinates()[j].name] = point[j];
  return named;
}

void LogPosterior::fix(const FitState& values) {
  for (std::size_t j = 0; j < box_.lower.size(); ++j) {
    const auto known = values.find(parameterization_.coordinates()[j].name);
    if (known != values.end()) box_.lower[j] = box_.upper[j] = known->second;
  }
}

double LogPosterior::value_and_gradient(std::span<const double> point, std::span<double> gradient) {
  parameterization_.build(point, built_);
  double value = likelihood_->value_and_gradient(built_, derivatives_);
  if (!std::isfinite(value)) return value;
  std::ranges::fill(gradient, 0.0);
  parameterization_.add_gradient(point, built_, derivatives_, gradient);
  if (options_.inference == Inference::kMaximumLikelihood) return value;
  for (std::size_t j = 0; j < point.size(); ++j) {
    const Prior::Density prior = parameterization_.coordinates()[j].prior.density(point[j], false);
    value += prior.log_value;
    gradient[j] += prior.derivative;
  }
  return value;
}

double LogPosterior::density(std::span<const double> point) {
  parameterization_.build(point, built_);
  double value = likelihood_->value(built_);
  for (std::size_t j = 0; j < point.size(); ++j) {
    const Coordinate& coordinate = parameterization_.coordinates()[j];
    // The prior of a signed correlation already includes its Jacobian.
    const bool converted = is_signed(options_.correlation) && coordinate.name == kCorrelationCoordinate;
    value += coordinate.prior.density(point[j], !converted).log_value;
  }
  return value;
}

Minimum LogPosterior::maximize(std::vector<double> from) {
  const auto negated = [&](std::span<const double> point, std::span<double> gradient) {
    const double value = value_and_gradient(point, gradient);
    for (double& derivative : gradient) derivative = -derivative;
    return -value;
  };
  // A step that raises the posterior density by less than 1% changes no prediction that matters.
  return minimize(negated, std::move(from), box_,
                  {.max_evaluations = options_.climbs ? 200 : 1, .value_tolerance = 1e-2});
}

GaussianProcess LogPosterior::process(std::span<const double> point) const {
  Hyperparameters hyperparameters;
  parameterization_.build(point, hyperparameters);
  for (int t = 0; t < data_.num_tasks(); ++t) {
    const auto [centre, spread] = units_[t];
    TaskTerms& terms = hyperparameters.tasks[t];
    terms.mean = centre + spread * terms.mean;
    for (double* variance : {&terms.offset_variance, &terms.unknown_noise, &terms.extra_noise})
      *variance *= square(spread);
    for (Component& component : hyperparameters.components) {
      for (double& loading : component.factor[t]) loading *= spread;
    }
  }
  return {data_, std::move(hyperparameters)};
}

}  // namespace mtbo
