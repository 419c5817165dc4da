#include "engine/diagnostics/learning_curves.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "engine/diagnostics/sizing.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

constexpr const char* kOfflineCurve = "offline_single_task";

struct Score {
  double mse = 0;
  double true_mse = 0;
  double lengthscale = 0;
};

/// Scores are keyed by curve name, online count and offline count.
using Scores = std::map<std::tuple<std::string, int, int>, Score>;

// One source's rows in the order of one draw: a fit gets the first few, and is scored on the rest.
class Shuffled {
 public:
  Shuffled(const Dataset& pool, Source source, Values truth, RandomStream random) : pool_(pool) {
    const std::vector<int> indices = pool.indices(source);
    for (const int i : permutation(static_cast<int>(indices.size()), random)) {
      rows_.push_back(indices[i]);
      observed_.push_back(pool.rows[indices[i]].value);
      truth_.push_back(truth.empty() ? observed_.back() : truth[i]);
    }
  }

  [[nodiscard]] std::vector<int> first(int count) const { return {rows_.begin(), rows_.begin() + count}; }

  [[nodiscard]] Score score(const FitResult& fit, int trained) const {
    Score score;
    const auto count = static_cast<double>(rows_.size() - trained);
    for (std::size_t i = trained; i < rows_.size(); ++i) {
      const double predicted = fit.surrogate.predict(pool_.rows[rows_[i]].point).mean;
      score.mse += square(predicted - observed_[i]) / count;
      score.true_mse += square(predicted - truth_[i]) / count;
    }
    for (const double length : fit.process().hyperparameters().components[0].lengthscales) {
      score.lengthscale += std::log(length) / pool_.dimensions;
    }
    return {score.mse / square(standard_deviation(observed_)),
            score.true_mse / square(standard_deviation(truth_)), std::exp(score.lengthscale)};
  }

 private:
  const Dataset& pool_;
  std::vector<int> rows_;
  std::vector<double> observed_;
  std::vector<double> truth_;
};

Scores score_draw(const Dataset& pool, Values truth, const CurveGrid& grid, Inference inference,
                  RandomStream random) {
  ModelOptions single_task = kOnlineOnlyModel;
  single_task.inference = inference;
  single_task.learn_means = !grid.standardizes_on_pool;
  const Shuffled online(pool, Source::kOnline, truth, random.child("online"));
  const Shuffled offline(pool, Source::kOffline, {}, random.child("offline"));
  Scores scores;

  std::set<int> sizes(grid.offline.begin(), grid.offline.end());
  for (const int size : grid.online) sizes.insert(std::min(size, pool.count(Source::kOffline) - 2));
  sizes.erase(0);
  std::map<int, FitState> kernels;
  for (const int size : sizes) {
    const FitResult fit =
        fit_surrogate(pool.select(offline.first(size)).only(Source::kOffline), single_task, random);
    scores[{kOfflineCurve, 0, size}] = offline.score(fit, size);
    kernels[size] = fit.state;
  }
  for (const int num_online : grid.online) {
    const Score alone =
        online.score(fit_surrogate(pool.select(online.first(num_online)), single_task, random), num_online);
    for (const int num_offline : grid.offline) {
      std::vector<int> rows = online.first(num_online);
      std::ranges::copy(offline.first(num_offline), std::back_inserter(rows));
      const Dataset data = pool.select(rows);
      const auto score_of = [&](const char* curve) -> Score& {
        return scores[{curve, num_online, num_offline}];
      };
      score_of("online_kernel") = score_of("offline_kernel") = score_of("multi_task") = alone;
      if (num_offline == 0) continue;
      score_of("offline_kernel") =
          online.score(fit_with_kernel(data, single_task, kernels[num_offline], random), num_online);
      score_of("multi_task") = online.score(
          fit_surrogate(data, {.inference = inference, .learn_means = single_task.learn_means}, random),
          num_online);
    }
  }
  return scores;
}

// Interpolates linearly in the logarithm of the count, and is constant beyond the measured counts.
double interpolate(const std::map<int, double>& curve, int count) {
  const auto above = curve.lower_bound(count);
  if (above == curve.end()) return curve.rbegin()->second;
  if (above == curve.begin()) return above->second;
  const auto below = std::prev(above);
  return std::lerp(below->second, above->second,
                   std::log(1.0 * count / below->first) / std::log(1.0 * above->first / below->first));
}

// The "true" hyperparameters are those of all the pool's offline rows, with the true correlation.
std::vector<CurvePoint> bounds_of(const Dataset& pool, Values truth, double rho, const CurveGrid& grid,
                                  const std::map<int, double>& offline_curve, RandomStream random) {
  TwoTaskPrior prior = prior_from_simulator(pool, random);
  prior.rho2 = std::min(1.0, square(rho));
  for (const int row : pool.indices(Source::kOnline)) {
    prior.online_noise_variance +=
        pool.rows[row].noise_variance / square(standard_deviation(truth)) / static_cast<double>(truth.size());
  }
  std::vector<CurvePoint> points;
  for (const int num_offline : grid.offline) {
    const std::vector<Design> designs =
        draw_designs(pool.dimensions, grid.online.back(), num_offline, 8, random);
    const std::vector<double> bound = chai_bound(prior, designs);
    const std::vector<double> variance = expected_variance(prior, designs);
    for (const int num_online : grid.online) {
      const double alone = interpolate(offline_curve, num_online);
      const double together = interpolate(offline_curve, num_online + num_offline);
      points.push_back({kOfflineCurve, num_online, num_offline, alone});
      points.push_back({"plug_in", num_online, num_offline, std::lerp(alone, together, prior.rho2)});
      points.push_back({"true_bound", num_online, num_offline, bound[num_online]});
      points.push_back({"two_task_variance", num_online, num_offline, variance[num_online]});
    }
  }
  return points;
}

}  // namespace

LearningCurves measure_learning_curves(const Dataset& pool, Values truth, double rho, const CurveGrid& grid,
                                       Inference inference, RandomStream random) {
  std::vector<Scores> draws(grid.draws);
  Dataset told = pool;
  for (Task& task : told.tasks) {
    std::vector<double> values;
    for (const int row : pool.indices(task.source)) values.push_back(pool.rows[row].value);
    if (grid.standardizes_on_pool && standard_deviation(values) > 0)
      task.units = {mean_of(values), standard_deviation(values)};
  }
  parallel_for(grid.draws,
               [&](int draw) { draws[draw] = score_draw(told, truth, grid, inference, random.child(draw)); });
  LearningCurves curves;
  std::map<int, double> offline_curve;
  for (const auto& entry : draws[0]) {
    const auto across_draws = [&](double Score::* field) {
      std::vector<double> values;
      values.reserve(draws.size());
      for (const Scores& scores : draws) values.push_back(scores.at(entry.first).*field);
      return values;
    };
    const auto& [curve, num_online, num_offline] = entry.first;
    const std::vector<double> errors = across_draws(&Score::mse);
    const std::vector<double> lengthscales = across_draws(&Score::lengthscale);
    if (curve == kOfflineCurve) {
      offline_curve[num_offline] = mean_of(errors);
    } else {
      curves.errors.push_back(
          {curve,
           num_online,
           num_offline,
           mean_of(errors),
           standard_error(errors),
           mean_of(across_draws(&Score::true_mse)),
           {quantile(lengthscales, 0.5), quantile(lengthscales, 0.25), quantile(lengthscales, 0.75)}});
    }
  }
  curves.bounds = bounds_of(pool, truth, rho, grid, offline_curve, random.child("bounds"));
  return curves;
}

}  // namespace mtbo
