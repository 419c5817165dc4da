#include "engine/model/regression/target_aware_model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/model/fitting/prior.h"
#include "engine/model/regression/kernel_regression.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

// The loss of the online rows, given the frozen GPs of the simulators. Values are in sds of their source.
class TargetLoss {
 public:
  // A point starts with these coordinates. The residual GP's log lengthscales follow, and then the weights.
  enum Coordinate : std::uint8_t { kResidualLogSd, kNoiseLogSd, kMean, kLengthscales };

  TargetLoss(const Dataset& data, const ModelOptions& options, const std::vector<FitResult>& simulators,
             LossFunction criterion)
      : criterion_(criterion),
        options_(options),
        online_(data.only(Source::kOnline)),
        first_weight_(kLengthscales + data.dimensions),
        points_(columns_of(online_.points(Source::kOnline), data.dimensions)) {
    std::vector<double> values(online_.size());
    std::ranges::transform(online_.rows, values.begin(), &Row::value);
    centre_ = values.empty() ? 0 : mean_of(values);
    spread_ = standard_deviation(values) > 0 ? standard_deviation(values) : std::max(std::abs(centre_), 1.0);
    values_ = (vector_of(values).array() - centre_) / spread_;
    fixed_ = unknown_noise_ = Matrix::Zero(online_.size(), online_.size());
    for (int i = 0; i < online_.size(); ++i) {
      const Row& row = online_.rows[i];
      for (int j = 0; j < online_.size(); ++j)
        fixed_(i, j) = row.task != kOnlineTask && row.task == online_.rows[j].task ? 1 : 0;
      fixed_(i, i) += kLeastNoise + std::fmax(row.noise_variance / square(spread_), 0);
      unknown_noise_(i, i) = std::isnan(row.noise_variance) ? 1 : 0;
    }
    for (const FitResult& simulator : simulators) freeze(simulator.process());
  }

  double operator()(Values point, std::span<double> gradient) const {
    Matrix covariance = fixed_;
    Vector residuals = values_.array() - point[kMean];
    for (std::size_t s = 0; s < frozen_.size(); ++s) {
      covariance += square(point[first_weight_ + s]) * frozen_[s].covariance;
      residuals -= point[first_weight_ + s] * frozen_[s].mean;
    }
    const Matrix scaled =
        (-vector_of(point.subspan(kLengthscales, online_.dimensions))).array().exp().matrix().asDiagonal() *
        points_;
    const auto [correlations, decay] = residual_kernel(scaled);
    const auto loss = loss_of_terms(criterion_, covariance, std::array{correlations, unknown_noise_}, point,
                                    residuals, gradient);
    if (!loss) return kInfinity;
    gradient[kMean] = -loss->by_residuals.sum();
    const Matrix pull = std::exp(2 * point[kResidualLogSd]) * loss->sensitivity.cwiseProduct(decay);
    const Vector by_lengthscales =
        (product(Matrix(scaled.cwiseAbs2()), pull) - product(scaled, pull).cwiseProduct(scaled))
            .rowwise()
            .sum();
    std::ranges::copy(by_lengthscales, gradient.begin() + kLengthscales);
    for (std::size_t s = 0; s < frozen_.size(); ++s) {
      gradient[first_weight_ + s] =
          point[first_weight_ + s] * loss->sensitivity.cwiseProduct(frozen_[s].covariance).sum() -
          loss->by_residuals.dot(frozen_[s].mean);
    }
    double value = loss->value;
    for (int j = 0; options_.inference == Inference::kMap && j < std::ssize(point); ++j) {
      const Prior::Density prior = prior_density(j, point[j]);
      value -= prior.log_value;
      gradient[j] -= prior.derivative;
    }
    return value;
  }

  // Returns the hyperparameters of the one GP of all sources that a point stands for.
  [[nodiscard]] Hyperparameters hyperparameters(Values point, int num_tasks) const {
    const std::vector zeros(num_tasks, std::vector<double>(1));
    const TaskTerms later_trial{centre_ + spread_ * point[kMean], square(spread_),
                                square(spread_ * std::exp(point[kNoiseLogSd])),
                                kLeastNoise * square(spread_)};
    Hyperparameters built{options_.kernel, {}, std::vector(online_.num_tasks(), later_trial)};
    built.tasks[kOnlineTask].offset_variance = 0;
    const auto add_component = [&](std::vector<double> lengthscales, double online_loading) -> Component& {
      Component& component = built.components.emplace_back(Component{std::move(lengthscales), zeros});
      std::fill_n(component.factor.begin(), online_.num_tasks(), std::vector{spread_ * online_loading});
      return component;
    };
    for (std::size_t s = 0; s < frozen_.size(); ++s) {
      const GaussianProcess& process = *frozen_[s].process;
      const Hyperparameters& own = process.hyperparameters();
      Component& component = add_component(own.components[0].lengthscales,
                                           point[first_weight_ + s] * process.spread() / frozen_[s].sd);
      std::fill_n(component.factor.begin() + std::ssize(built.tasks), own.tasks.size(),
                  std::vector{process.spread()});
      built.tasks.insert(built.tasks.end(), own.tasks.begin(), own.tasks.end());
    }
    std::vector<double> lengthscales(point.begin() + kLengthscales, point.begin() + first_weight_);
    for (double& lengthscale : lengthscales) lengthscale = std::exp(lengthscale);
    add_component(lengthscales, std::exp(point[kResidualLogSd]));
    return built;
  }

 private:
  static constexpr double kLeastNoise = 1e-6;

  // A simulator's posterior at the online points, in units of the sd of its results.
  struct Frozen {
    const GaussianProcess* process;
    double sd;
    Vector mean;
    Matrix covariance;
  };

  void freeze(const GaussianProcess& process) {
    std::vector<double> values(process.data().size());
    std::ranges::transform(process.data().rows, values.begin(), &Row::value);
    const double sd = standard_deviation(values) > 0 ? standard_deviation(values) : process.spread();
    const JointPosterior joint =
        online_.size() == 0
            ? JointPosterior()
            : process.joint(online_.points(Source::kOnline), std::vector(online_.size(), kOnlineTask));
    frozen_.push_back(
        {&process, sd,
         (vector_of(joint.mean).array() - process.hyperparameters().tasks[kOnlineTask].mean) / sd,
         columns_of(joint.covariance, online_.size()) / square(sd)});
  }

  // Returns the residual GP's correlations, and -2 times their derivatives in the squared distance.
  [[nodiscard]] std::pair<Matrix, Matrix> residual_kernel(const Matrix& scaled) const {
    Matrix distances(online_.size(), online_.size());
    for (int j = 0; j < online_.size(); ++j)
      distances.col(j) = (scaled.colwise() - scaled.col(j)).colwise().squaredNorm();
    if (options_.kernel == Kernel::kRbf) {
      const Matrix correlations = (-0.5 * distances).array().exp();
      return {correlations, correlations};
    }
    const Eigen::ArrayXXd r = (5 * distances).array().sqrt();
    const Eigen::ArrayXXd decay = (-r).exp();
    return {(1 + r + r.square() / 3) * decay, 5.0 / 3 * (1 + r) * decay};
  }

  [[nodiscard]] Prior::Density prior_density(int coordinate, double value) const {
    // A squared weight has a half-Cauchy prior, as in the paper.
    if (coordinate >= first_weight_)
      return {-std::log1p(std::pow(value, 4)), -4 * std::pow(value, 3) / (1 + std::pow(value, 4))};
    const Prior prior = coordinate >= kLengthscales
                            ? lengthscale_prior(options_.prior, online_.dimensions)
                            : Prior{Prior::Family::kNormal, std::array{-0.5, -2.0, 0.0}[coordinate], 1};
    return prior.density(value, false);
  }

  LossFunction criterion_;
  const ModelOptions& options_;
  Dataset online_;
  int first_weight_;
  Matrix points_;
  double centre_ = 0;
  double spread_ = 1;
  Vector values_;
  /// This part of the covariance has no fitted size: the known noise and the offsets of trials.
  Matrix fixed_;
  Matrix unknown_noise_;
  std::vector<Frozen> frozen_;
};

ModelOptions frozen_options(ModelOptions options) {
  options.fit = fit_gaussian_process;
  options.tasks = TaskKernel::kOnlineOnly;
  return options;
}

// Returns the mode of a loss, whose last coordinates are the weights of the `simulators` frozen GPs.
Minimum mode_of(const TargetLoss& loss, const Dataset& data, std::size_t simulators) {
  Point start{-0.5, -1.5, 0};
  Box box{{-5, -7, -10}, {3, 1.5, 10}};
  const auto add_coordinates = [&](std::size_t count, double first, double lower, double upper) {
    start.insert(start.end(), count, first);
    box.lower.insert(box.lower.end(), count, lower);
    box.upper.insert(box.upper.end(), count, upper);
  };
  add_coordinates(data.dimensions, std::log(0.3 * std::sqrt(data.dimensions)), std::log(0.02), std::log(100));
  add_coordinates(simulators, 0.5 / static_cast<double>(simulators), -10, 10);
  return data.count(Source::kOnline) == 0 ? Minimum{start} : minimize(std::cref(loss), start, box, {});
}

// `data` has the rows of one simulator for each frozen GP, in order.
FitResult weigh(LossFunction criterion, const Dataset& data, const ModelOptions& options,
                const std::vector<FitResult>& simulators) {
  const TargetLoss loss(data, options, simulators, criterion);
  const Minimum mode = mode_of(loss, data, simulators.size());
  FitResult result;
  result.processes = {
      std::make_shared<GaussianProcess>(data, loss.hyperparameters(mode.point, data.num_tasks()))};
  result.surrogate = {{result.processes[0]}};
  result.log_posterior = -mode.value;
  result.ending = mode.ending;
  return result;
}

// A frozen GP of one metric of one simulator.
struct Proxy {
  std::size_t metric = 0;
  Dataset rows{};
  FitResult fit{};
};

// Returns a metric's online rows, with each proxy's rows as those of a simulator.
std::pair<Dataset, std::vector<FitResult>> joined(const Dataset& target,
                                                  const std::vector<const Proxy*>& proxies) {
  Dataset data = target.only(Source::kOnline);
  std::vector<FitResult> fits;
  for (const Proxy* proxy : proxies) {
    for (const Row& row : proxy->rows.rows) data.rows.emplace_back(row).task += data.num_tasks();
    for (const Task& task : proxy->rows.tasks)
      data.tasks.push_back(
          {Source::kOffline, task.trial_index, static_cast<int>(fits.size()), task.units, task.summary});
    fits.push_back(proxy->fit);
  }
  return {std::move(data), std::move(fits)};
}

// Each proxy adds its rows to the final GP, so of the other metrics only those with the most weight are kept.
FitResult fit_to_all(LossFunction criterion, std::size_t metric, const Dataset& target,
                     const ModelOptions& options, const std::vector<Proxy>& proxies) {
  constexpr int kMostOtherMetrics = 3;
  std::vector<const Proxy*> all;
  all.reserve(proxies.size());
  for (const Proxy& proxy : proxies) all.push_back(&proxy);
  const auto [whole, fits] = joined(target, all);
  const Point mode = mode_of(TargetLoss(whole, options, fits, criterion), whole, fits.size()).point;
  const Values weights = Values(mode).last(fits.size());
  std::ranges::stable_sort(all, std::greater(), [&](const Proxy* proxy) {
    return proxy->metric == metric ? kInfinity : std::abs(weights[proxy - proxies.data()]);
  });
  all.resize(std::min<std::size_t>(all.size(),
                                   std::ranges::count(proxies, metric, &Proxy::metric) + kMostOtherMetrics));
  const auto [kept, kept_fits] = joined(target, all);
  return weigh(criterion, kept, options, kept_fits);
}

FitResult fit_by(LossFunction criterion, const FitInput& input) {
  const Dataset& data = input.data;
  if (data.count(Source::kOffline) == 0) return fit_gaussian_process(input);
  const ModelOptions options = frozen_options(input.options);
  FitState state;
  std::vector<FitResult> simulators;
  for (const int simulator : data.simulators()) {
    const std::string prefix = std::to_string(simulator) + ": ";
    FitState start;
    for (const auto& [name, value] : input.previous) {
      if (name.starts_with(prefix)) start[name.substr(prefix.size())] = value;
    }
    simulators.push_back(fit_surrogate(data.with_simulator(simulator).only(Source::kOffline), options,
                                       input.random.child(simulator), start));
    for (const auto& [name, value] : simulators.back().state) state[prefix + name] = value;
  }
  FitResult result = weigh(criterion, data, options, simulators);
  result.state = state;
  return result;
}

}  // namespace

FitResult fit_target_aware(const FitInput& input) { return fit_by(leave_one_out_loss, input); }

FitResult fit_target_aware_by_marginal(const FitInput& input) { return fit_by(marginal_loss, input); }

Modeler target_aware_modeler(const ModelOptions& options) {
  return [options, separate = separate_modeler(options), proxies = std::vector<Proxy>()](
             const std::vector<MetricEvidence>& metrics, int count, RandomStream random,
             Effort effort) mutable {
    if (std::ssize(metrics) == count) return separate(metrics, count, random, effort);
    ModelOptions frozen = frozen_options(options);
    if (effort == Effort::kBounded) frozen.rows = bounded_rows();
    std::size_t next = 0;
    for (std::size_t m = 0; m < metrics.size(); ++m) {
      for (const int simulator : metrics[m].data.simulators()) {
        if (next == proxies.size()) proxies.emplace_back();
        Proxy& proxy = proxies[next++];
        Dataset rows = metrics[m].data.with_simulator(simulator).only(Source::kOffline);
        if (proxy.metric == m && proxy.rows.size() == rows.size()) continue;
        FitResult fit = fit_surrogate(rows, frozen, random.child(static_cast<int>(next)), proxy.fit.state);
        proxy = {m, fit.process().data(), std::move(fit)};
      }
    }
    const LossFunction criterion = options.fit == fit_target_aware ? leave_one_out_loss : marginal_loss;
    std::vector<FitResult> fits(count);
    parallel_for(count, [&](int m) {
      fits[m] = fit_to_all(criterion, m, metrics[m].data, frozen_options(options), proxies);
    });
    return fits;
  };
}

}  // namespace mtbo
