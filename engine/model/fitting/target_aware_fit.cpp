#include "engine/model/fitting/target_aware_fit.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/model/fitting/prior.h"
#include "engine/model/gp/likelihood.h"
#include "engine/numerics/statistics.h"

namespace mtbo {
namespace {

// The likelihood of the offline rows does not move with these coordinates, so that of all the rows stands for
// that of the online ones given them. They are the rest's log lengthscales; its log sd, the mean and the log
// sd of unknown noise; and the weights. All but the lengthscales are in sds of their source.
class TargetLoss {
 public:
  TargetLoss(const Dataset& data, const ModelOptions& options, const std::vector<FitResult>& simulators)
      : options_(options),
        likelihood_(make_likelihood(data)),
        size_(data.dimensions),
        num_online_tasks_(data.only(Source::kOnline).num_tasks()) {
    std::vector<double> values;
    for (const int row : data.indices(Source::kOnline)) values.push_back(data.rows[row].value);
    centre_ = values.empty() ? 0 : mean_of(values);
    spread_ = standard_deviation(values) > 0 ? standard_deviation(values) : std::max(std::abs(centre_), 1.0);
    const std::vector zeros(data.num_tasks(), std::vector<double>(1));
    built_ = {options.kernel, {}, std::vector<TaskTerms>(num_online_tasks_)};
    for (const FitResult& simulator : simulators) {
      const Hyperparameters& frozen = simulator.process().hyperparameters();
      Component& component =
          built_.components.emplace_back(Component{frozen.components[0].lengthscales, zeros});
      for (std::size_t t = 0; t < frozen.tasks.size(); ++t)
        component.factor[built_.tasks.size() + t][0] = simulator.process().spread();
      built_.tasks.insert(built_.tasks.end(), frozen.tasks.begin(), frozen.tasks.end());
      std::vector<double> own;
      for (const Row& row : simulator.process().data().rows) own.push_back(row.value);
      units_.push_back(spread_ * (standard_deviation(own) > 0
                                      ? simulator.process().spread() / standard_deviation(own)
                                      : 1));
    }
    built_.components.push_back({std::vector<double>(size_), zeros});
  }

  const Hyperparameters& build(Values point) {
    std::transform(point.begin(), point.begin() + size_, built_.components.back().lengthscales.begin(),
                   [](double value) { return std::exp(value); });
    for (int t = 0; t < num_online_tasks_; ++t) {
      built_.components.back().factor[t][0] = spread_ * std::exp(point[size_]);
      built_.tasks[t] = {centre_ + spread_ * point[size_ + 1], t == 0 ? 0 : square(spread_),
                         square(spread_ * std::exp(point[size_ + 2])), 1e-6 * square(spread_)};
      for (std::size_t s = 0; s < units_.size(); ++s)
        built_.components[s].factor[t][0] = units_[s] * point[size_ + 3 + s];
    }
    return built_;
  }

  double operator()(Values point, std::span<double> gradient) {
    double value = likelihood_->value_and_gradient(build(point), by_);
    if (!std::isfinite(value)) return kInfinity;
    std::ranges::fill(gradient, 0.0);
    std::ranges::copy(by_.components.back().lengthscales, gradient.begin());
    for (int t = 0; t < num_online_tasks_; ++t) {
      gradient[size_] += by_.components.back().factor[t][0] * built_.components.back().factor[t][0];
      gradient[size_ + 1] += by_.tasks[t].mean * spread_;
      gradient[size_ + 2] += 2 * by_.tasks[t].unknown_noise * built_.tasks[t].unknown_noise;
      for (std::size_t s = 0; s < units_.size(); ++s)
        gradient[size_ + 3 + s] += by_.components[s].factor[t][0] * units_[s];
    }
    for (int j = 0; options_.inference == Inference::kMap && j < std::ssize(point); ++j) {
      const Prior::Density prior = density_of(j, point[j]);
      value += prior.log_value;
      gradient[j] += prior.derivative;
    }
    for (double& derivative : gradient) derivative = -derivative;
    return -value;
  }

 private:
  // A squared weight is half-Cauchy.
  [[nodiscard]] Prior::Density density_of(int j, double value) const {
    if (j > size_ + 2)
      return {-std::log1p(std::pow(value, 4)), -4 * std::pow(value, 3) / (1 + std::pow(value, 4))};
    const Prior prior = j < size_ ? lengthscale_prior(options_.prior, size_)
                                  : Prior{Prior::Law::kNormal, std::array{-0.5, 0.0, -2.0}[j - size_], 1};
    return prior.density(value, false);
  }

  const ModelOptions& options_;
  std::unique_ptr<Likelihood> likelihood_;
  int size_;
  int num_online_tasks_;
  double centre_ = 0;
  double spread_ = 1;
  std::vector<double> units_;
  Hyperparameters built_;
  Hyperparameters by_;
};

}  // namespace

FitResult fit_target_aware(const FitInput& input) {
  const Dataset& data = input.data;
  if (data.count(Source::kOffline) == 0) return fit_gaussian_process(input);
  ModelOptions options = input.options;
  options.fit = fit_gaussian_process;
  options.tasks = TaskKernel::kOnlineOnly;
  FitResult result;
  std::vector<FitResult> simulators;
  for (const int simulator : data.simulators()) {
    const std::string prefix = std::to_string(simulator) + ": ";
    FitState start;
    for (const auto& [name, value] : input.previous) {
      if (name.starts_with(prefix)) start[name.substr(prefix.size())] = value;
    }
    simulators.push_back(fit_surrogate(data.with_simulator(simulator).only(Source::kOffline), options,
                                       input.random.child(simulator), start));
    for (const auto& [name, value] : simulators.back().state) result.state[prefix + name] = value;
  }
  Point start(data.dimensions, std::log(0.3 * std::sqrt(data.dimensions)));
  Box box{Point(data.dimensions, std::log(0.02)), Point(data.dimensions, std::log(100))};
  start.insert(start.end(), {-0.5, 0, -1.5});
  start.insert(start.end(), simulators.size(), 0.5 / static_cast<double>(simulators.size()));
  box.lower.insert(box.lower.end(), {-5, -10, -7});
  box.lower.resize(start.size(), -10);
  box.upper.insert(box.upper.end(), {3, 10, 1.5});
  box.upper.resize(start.size(), 10);
  TargetLoss loss(data, options, simulators);
  const Minimum mode = minimize(std::ref(loss), start, box, {});
  result.processes = {std::make_shared<GaussianProcess>(data, loss.build(mode.point))};
  result.surrogate = {{result.processes[0]}};
  result.log_posterior = -mode.value;
  result.ending = mode.ending;
  return result;
}

}  // namespace mtbo
