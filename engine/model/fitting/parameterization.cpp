#include "engine/model/fitting/parameterization.h"

#include <algorithm>
#include <cmath>

namespace mtbo {
namespace {

using Family = Prior::Family;

// Keeps exact and repeated observations from making the covariance singular.
constexpr double kLeastExtraNoise = 1e-6;

Coordinate correlation_coordinate(CorrelationPrior prior) {
  // For a free sign, the density of the coordinate under a uniform correlation is maximized, which
  // keeps a few online points from giving a correlation of exactly 1.
  if (prior == CorrelationPrior::kFree) return {kCorrelationCoordinate, {Family::kBeta, 2, 2}, -4, 4, 0.5};
  if (prior == CorrelationPrior::kHopeful) return {kCorrelationCoordinate, {Family::kBeta, 3, 2}, -4, 4, 0.5};
  const Prior family =
      prior == CorrelationPrior::kPositive ? Prior{Family::kBeta, 2.5, 1.5} : Prior{Family::kBeta, 1, 1};
  return {kCorrelationCoordinate, family, -4, 4, 0.5};
}

}  // namespace

std::string lengthscale_coordinate(int component, int dimension) {
  return "lengthscale " + std::to_string(component) + " " + std::to_string(dimension);
}

double correlation_at(double coordinate, CorrelationPrior prior) {
  return is_signed(prior) ? std::tanh(coordinate) : (1 + std::tanh(coordinate)) / 2;
}

Parameterization::Parameterization(const Dataset& data, const ModelOptions& options)
    : options_(options), dimensions_(data.dimensions) {
  const bool two_sources = data.tasks.back().source == Source::kOffline;
  if (!two_sources) options_.tasks = TaskKernel::kOnlineOnly;
  if (options_.tasks == TaskKernel::kAutoregressive) num_components_ = 2;
  for (int component = 0; component < num_components_; ++component) {
    const Prior prior =
        lengthscale_prior(component == 0 ? options.prior : LengthscalePrior::kLogNormal, dimensions_);
    for (int j = 0; j < dimensions_; ++j) {
      add({lengthscale_coordinate(component, j), prior, std::log(0.02), std::log(100),
           std::log(0.22 * std::sqrt(dimensions_))});
    }
  }
  if (options_.tasks == TaskKernel::kMultiTask || options_.tasks == TaskKernel::kAutoregressive) {
    correlation_ = add(correlation_coordinate(options.correlation));
  }
  Slots shared;
  for (int t = 0; t < data.num_tasks(); ++t) {
    const bool first_of_source = t == 0 || !data.tasks[t].shares_source(data.tasks[t - 1]);
    if (first_of_source) shared = add_source(data, data.tasks[t]);
    add_task(data.tasks[t], shared, first_of_source);
  }
}

int Parameterization::add(Coordinate coordinate) {
  coordinates_.push_back(std::move(coordinate));
  return static_cast<int>(coordinates_.size()) - 1;
}

Parameterization::Slots Parameterization::add_source(const Dataset& data, const Task& first_task) {
  Slots slots{.online = first_task.source == Source::kOnline};
  const bool is_further = !slots.online && num_simulators_++ > 0;
  const std::string name = slots.name = slots.online ? "online "
                                        : is_further
                                            ? "simulator " + std::to_string(first_task.simulator) + " "
                                            : "offline ";
  const auto noise = [&](const char* kind) {
    return add({name + kind, {Family::kNormal, -2, 1}, -7, 1.5, -1.5});
  };
  if (options_.tasks == TaskKernel::kPooled && !slots.online) {
    slots.mean = slots_[0].mean;
    slots.scale = slots_[0].scale;
    // The pooled model can account for a simulator's bias only as extra noise.
    slots.extra_noise = noise("extra noise");
  } else {
    if (options_.learn_means) slots.mean = add({name + "mean", {Family::kNormal, 0, 1}, -10, 10, 0});
    if (is_further && options_.tasks == TaskKernel::kMultiTask) {
      // A further simulator gets a row of the Cholesky factor of B. It loads on the first simulator's latent
      // function, on the online residual, on the functions of the simulators in between, and on one of its
      // own.
      slots.first_loading = static_cast<int>(coordinates_.size());
      slots.num_loadings = num_simulators_ + 1;
      for (int r = 0; r < slots.num_loadings; ++r) {
        const double usual = r == 0 ? 0.7 : r + 1 == slots.num_loadings ? 0.4 : 0.1;
        add({name + "loading " + std::to_string(r), {Family::kNormal, usual, 0.7}, -10, 10, usual});
      }
    } else if (options_.tasks != TaskKernel::kLowRank) {
      slots.scale = add({name + "scale", {Family::kNormal, 0, 1}, -3, 3, 0});
    }
  }
  if (std::ranges::any_of(data.rows, [&](const Row& row) {
        return data.tasks[row.task].shares_source(first_task) && std::isnan(row.noise_variance);
      })) {
    slots.unknown_noise = noise("noise");
  }
  return slots;
}

void Parameterization::add_task(const Task& task, Slots slots, bool first_of_source) {
  const std::string name = slots.name + "trial " + std::to_string(task.trial_index);
  if (!first_of_source) {
    const double known = std::clamp(std::log(task.offset_sd), -9.0, 3.0);
    slots.offset = add(
        std::isnan(known)
            ? Coordinate{name + " offset", {Family::kNormal, -1, 1.5}, -6, 3, -1}
            : Coordinate{name + " known offset", {Family::kNormal, known, 0.1}, known - 1, known + 1, known});
  }
  if (options_.tasks == TaskKernel::kLowRank) {
    // Online trials differ by their offsets alone.
    const bool shared = slots.online && !first_of_source;
    slots.num_loadings = options_.rank;
    slots.first_loading = shared ? slots_[0].first_loading : static_cast<int>(coordinates_.size());
    for (int r = 0; r < options_.rank && !shared; ++r) {
      const double start = r == 0 ? 0.9 : 0.3 * std::cos(2.0 * r * static_cast<double>(slots_.size()));
      add({name + " loading " + std::to_string(r), {Family::kNormal, 0, 1}, -10, 10, start});
    }
  } else if (!first_of_source && !slots.online) {
    slots.batch_scale = add({name + " scale", {Family::kGamma, 6, 5}, -3, 3, 0});
  }
  slots_.push_back(slots);
}

double Parameterization::batch_factor(std::span<const double> point, const Slots& slots) {
  return slots.batch_scale == kAbsent ? 1 : std::exp(point[slots.batch_scale]);
}

Parameterization::Loadings Parameterization::loadings(std::span<const double> point,
                                                      const Slots& slots) const {
  const double scale =
      std::exp(point[slots.scale] + (slots.batch_scale == kAbsent ? 0 : point[slots.batch_scale]));
  if (!slots.online || correlation_ == kAbsent) return {{scale, 0}, {0, 0}};
  const double rho = correlation_at(point[correlation_], options_.correlation);
  const double rest = std::sqrt(1 - rho * rho);
  const double change = is_signed(options_.correlation) ? 1 - rho * rho : 2 * rho * (1 - rho);
  return {{scale * rho, scale * rest}, {scale * change, -scale * change * rho / rest}};
}

void Parameterization::build(std::span<const double> point, Hyperparameters& result) const {
  const int rank =
      std::max(options_.tasks == TaskKernel::kLowRank ? 0 : 2 / num_components_, slots_.back().num_loadings);
  result.kernel = options_.kernel;
  result.components.resize(num_components_);
  for (int c = 0; c < num_components_; ++c) {
    Component& component = result.components[c];
    component.lengthscales.resize(dimensions_);
    for (int j = 0; j < dimensions_; ++j) component.lengthscales[j] = std::exp(point[c * dimensions_ + j]);
    component.factor.resize(slots_.size());
    for (std::vector<double>& row : component.factor) row.resize(rank);
  }
  const auto variance = [&](int slot) { return slot == kAbsent ? 0 : std::exp(2 * point[slot]); };
  result.tasks.resize(slots_.size());
  for (std::size_t t = 0; t < slots_.size(); ++t) {
    const Slots& slots = slots_[t];
    result.tasks[t] = {.mean = slots.mean == kAbsent ? 0 : point[slots.mean],
                       .offset_variance = variance(slots.offset),
                       .unknown_noise = variance(slots.unknown_noise),
                       .extra_noise = kLeastExtraNoise + variance(slots.extra_noise)};
    if (slots.first_loading != kAbsent) {
      for (int r = 0; r < slots.num_loadings; ++r)
        result.components[0].factor[t][r] = batch_factor(point, slots) * point[slots.first_loading + r];
      continue;
    }
    const Loadings values = loadings(point, slots);
    result.components.front().factor[t].front() = values.values[0];
    result.components.back().factor[t][2 - num_components_] = values.values[1];
  }
}

void Parameterization::add_gradient(std::span<const double> point, const Hyperparameters& built,
                                    const Hyperparameters& derivatives, std::span<double> gradient) const {
  for (int c = 0; c < num_components_; ++c) {
    for (int j = 0; j < dimensions_; ++j)
      gradient[c * dimensions_ + j] += derivatives.components[c].lengthscales[j];
  }
  const auto add_to = [&](int slot, double amount) {
    if (slot != kAbsent) gradient[slot] += amount;
  };
  for (std::size_t t = 0; t < slots_.size(); ++t) {
    const Slots& slots = slots_[t];
    const TaskTerms& terms = built.tasks[t];
    const TaskTerms& by_term = derivatives.tasks[t];
    add_to(slots.mean, by_term.mean);
    add_to(slots.offset, 2 * terms.offset_variance * by_term.offset_variance);
    add_to(slots.unknown_noise, 2 * terms.unknown_noise * by_term.unknown_noise);
    add_to(slots.extra_noise, 2 * (terms.extra_noise - kLeastExtraNoise) * by_term.extra_noise);
    if (slots.first_loading != kAbsent) {
      for (int r = 0; r < slots.num_loadings; ++r) {
        const double by_loading = derivatives.components[0].factor[t][r];
        gradient[slots.first_loading + r] += by_loading * batch_factor(point, slots);
        add_to(slots.batch_scale, by_loading * built.components[0].factor[t][r]);
      }
      continue;
    }
    const Loadings values = loadings(point, slots);
    const double by_shared = derivatives.components.front().factor[t].front();
    const double by_own = derivatives.components.back().factor[t][2 - num_components_];
    const double by_scale = by_shared * values.values[0] + by_own * values.values[1];
    add_to(slots.scale, by_scale);
    add_to(slots.batch_scale, by_scale);
    add_to(correlation_, by_shared * values.derivatives[0] + by_own * values.derivatives[1]);
  }
}

}  // namespace mtbo
