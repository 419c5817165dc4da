#include "engine/model/own_effects.h"

#include <algorithm>
#include <cmath>

#include "engine/model/own_effect_posterior.h"
#include "engine/model/screening/long_run.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

// These are the prior probabilities that an arm has an effect of its own. A status quo has often been tuned,
// so it may well be better than its neighbours. Both were checked on the development seeds of
// advice_regret.py.
constexpr double kOwnShare = 0.05;
constexpr double kOwnShareOfControl = 0.5;
// Without repeats, the scatter that a model infers may as well be real differences between arms. This share
// of it is taken for noise.
constexpr double kNoiseShare = 0.5;
// If all results have one sign, scatter beyond this share of a value is more likely real than noise.
constexpr double kMostRelativeNoise = 0.1;

using Results = std::vector<const Measurement*>;

bool has_one_sign(const MetricEvidence& metric) {
  const std::vector<Row> rows = metric.data.only(Source::kOnline).rows;
  return std::ranges::all_of(rows, [&](const Row& row) { return row.value > 0; }) ||
         std::ranges::all_of(rows, [&](const Row& row) { return row.value < 0; });
}

// What the rest of the data predict for an arm's pooled result, if the arm has no effect of its own.
struct Forecast {
  double error = 0;
  /// The variance includes the result's noise.
  double variance = 0;
};

// Returns the posterior mean and sd of V / (V + t^2), where V is the forecast's variance and t the sd of the
// arm's own effect. Each t is three times the last and a third as likely, which gives a Cauchy's tail.
Prediction unexplained_share(const Forecast& forecast, double unit, double prior_share) {
  const double error = forecast.error / std::sqrt(forecast.variance);
  std::vector<Prediction> shares;
  std::vector<double> weights;
  const auto add = [&](double size, double prior) {
    const double share = 1 / (1 + square(size));
    shares.push_back({share, 0});
    weights.push_back(std::log(prior) + std::log(share) / 2 - square(error) * share / 2);
  };
  add(0, 1 - prior_share);
  double size = unit / std::sqrt(forecast.variance);
  for (double prior = prior_share * 2 / 3; shares.size() < 4 || size < 10 * std::abs(error); prior /= 3) {
    add(size, prior);
    size *= 3;
  }
  const double highest = std::ranges::max(weights);
  double total = 0;
  for (double& weight : weights) total += weight = std::exp(weight - highest);
  for (double& weight : weights) weight /= total;
  return mix(shares, weights);
}

struct Stance {
  /// This is 1 if higher values are better or safer, -1 if lower ones are, and otherwise 0.
  double sign = 0;
  bool is_cautious = false;
  /// This is true if caution is for a bound that is relative to the control.
  bool is_relative = false;
};

// Finds the own effects under one smooth posterior.
class EffectFinder {
 public:
  EffectFinder(const Posterior& smooth, const MetricEvidence& metric, const Stance& stance)
      : smooth_(smooth),
        metric_(metric),
        stance_(stance),
        scatter_(smooth.result_noise(kOnlineTask)),
        repeats_(pure_error_of(metric)),
        has_one_sign_(has_one_sign(metric)),
        unit_(std::max(smooth.spread(), std::sqrt(scatter_))) {}

  [[nodiscard]] OwnEffects find() const {
    std::vector<Point> points;
    std::vector<Results> results;
    for (const auto& [point, own] : metric_.own_results()) {
      if (own[0]->credibility == Credibility::kDiscounted) continue;
      points.push_back(point);
      results.push_back(own);
    }
    const std::vector<Prediction> latest = smooth_.predict_each(points);
    std::vector<OwnEffect> found(points.size());
    parallel_for(static_cast<int>(points.size()),
                 [&](int i) { found[i] = effect_of(results[i], latest[i]); });
    OwnEffects effects;
    for (std::size_t i = 0; i < points.size(); ++i) effects.emplace(points[i], std::move(found[i]));
    return effects;
  }

 private:
  // Returns the variance of the measurement itself, for a result of this value without a sem.
  [[nodiscard]] double unknown_noise(double value) const {
    const double size = metric_.scale().is_log ? 1 : has_one_sign_ ? value : kInfinity;
    const double assumed = std::min(kNoiseShare * scatter_, square(kMostRelativeNoise * size));
    if (repeats_.freedom == 0) return assumed;
    // The assumption weighs as much as one repeat.
    return std::min(scatter_, (assumed + repeats_.freedom * repeats_.variance) / (1 + repeats_.freedom));
  }

  // Returns whether caution forbids an effect in the direction of `error`.
  [[nodiscard]] bool is_too_bold(const Results& own, double error) const {
    if (!stance_.is_cautious || own.size() > 1 || own[0]->row.noise_variance == 0) return false;
    if (own[0]->row.point != metric_.control_point) return stance_.sign * error > 0;
    return stance_.is_relative && stance_.sign * error < 0;
  }

  [[nodiscard]] OwnEffect effect_of(const Results& own, Prediction fitted) const {
    const Point& point = own[0]->row.point;
    const Prediction result = pooled(own, unknown_noise(pooled(own).mean));
    OwnEffect effect{.result = result.mean};
    const std::vector<double> weights = pooling_weights(own);
    for (std::size_t i = 0; i < own.size(); ++i) effect.tasks[own[i]->row.task] += weights[i];
    if (!effect.is_of_latest_task()) fitted = effect.fitted_by(smooth_, point);
    const double error = result.mean - fitted.mean;
    const double noise =
        square(pooled(own, scatter_).sd) +
        std::max(square(smooth_.resolution()), square(1e-6 * unit_)) / static_cast<double>(own.size());
    // The smooth model has seen a regular result, so that result is divided out of its posterior.
    const double seen = own[0]->is_regular() ? noise / std::max(noise - square(fitted.sd), 1e-3 * noise) : 1;
    const Forecast forecast{seen * error, own[0]->is_regular() ? seen * noise : noise + square(fitted.sd)};
    const bool is_too_bold = this->is_too_bold(own, error);
    if (is_too_bold && !own[0]->is_regular()) return effect;
    const Prediction unexplained =
        is_too_bold ? Prediction{1, 0}
                    : unexplained_share(forecast, unit_,
                                        point == metric_.control_point && stance_.sign * error > 0
                                            ? kOwnShareOfControl
                                            : kOwnShare);
    // The arm's value moves from the forecast towards its result by the share `gain`.
    const double noise_share = square(result.sd) / forecast.variance;
    const double gain = 1 - noise_share * unexplained.mean;
    effect.weight = std::clamp(1 - seen * (1 - gain), 0.0, 1.0);
    effect.variance =
        std::max(0.0, gain * square(result.sd) + square(noise_share * unexplained.sd * forecast.error) -
                          square((1 - effect.weight) * fitted.sd));
    return effect;
  }

  const Posterior& smooth_;
  const MetricEvidence& metric_;
  Stance stance_;
  /// The smooth model gives this variance to a result without a sem.
  double scatter_;
  PureError repeats_;
  bool has_one_sign_;
  /// This is the smallest sd of an own effect.
  double unit_;
};

Surrogate add_effects(const Surrogate& smooth, const MetricEvidence& metric, const Stance& stance) {
  Surrogate result;
  for (int m = 0; m < smooth.size(); ++m) {
    result.members.push_back(
        smooth.repeats(m)
            ? result.members.back()
            : posterior_with(smooth.members[m], EffectFinder(smooth.member(m), metric, stance).find()));
  }
  return result;
}

}  // namespace

PureError pure_error_of(const MetricEvidence& metric) {
  std::map<std::pair<int, Point>, std::vector<double>> repeats;
  for (const Measurement& one : metric.measurements) {
    if (one.is_regular() && one.source.is_online() && std::isnan(one.row.noise_variance))
      repeats[{one.row.task, one.row.point}].push_back(one.row.value);
  }
  for (const Measurement& one : metric.baseline) {
    if (one.is_regular() && std::isnan(one.row.noise_variance))
      repeats[{one.row.task, {}}].push_back(one.row.value);
  }
  double sum = 0;
  int freedom = 0;
  for (const auto& [arm, values] : repeats) {
    // Identical repeats may be one row that was pasted twice.
    if (std::ranges::count(values, values[0]) == std::ssize(values)) continue;
    const int own = static_cast<int>(values.size()) - 1;
    sum += own * square(standard_deviation(values));
    freedom += own;
  }
  return {freedom > 0 ? sum / freedom : kNaN, freedom};
}

Surrogate with_own_effects(const Surrogate& smooth, const MetricEvidence& metric, const Problem& problem) {
  const auto bound = std::ranges::find(problem.constraints, metric.name, &Constraint::metric);
  double sign = problem.sign_of(metric.name);
  if (sign == 0 && bound != problem.constraints.end()) sign = bound->sign();
  return with_long_run_error(add_effects(smooth, metric, {sign}), metric);
}

void judge_bounds_cautiously(const std::vector<MetricEvidence>& metrics, const std::vector<Surrogate>& smooth,
                             Belief& belief) {
  for (Bound& bound : belief.bounds) {
    const auto m =
        std::ranges::find(metrics, belief.criteria[bound.criterion].metric, &MetricEvidence::name) -
        metrics.begin();
    bound.cautious = with_long_run_error(
        add_effects(smooth[m], metrics[m], {bound.sign, true, bound.is_relative}), metrics[m]);
  }
}

}  // namespace mtbo
