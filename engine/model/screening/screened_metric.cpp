#include "engine/model/screening/screened_metric.h"

#include <algorithm>
#include <cmath>

#include "engine/evidence/credibility.h"
#include "engine/evidence/run_drift.h"
#include "engine/model/screening/long_run.h"
#include "engine/model/screening/moving_effects.h"
#include "engine/model/screening/outliers.h"
#include "engine/model/screening/scale_candidates.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

// Effects are taken to move if that raises the log density of the online results by this much. The margin is
// wide because a wrong finding throws away most of the data.
constexpr double kMarginForMoving = 8;

// One way to read a metric's results, with its evidence.
struct Interpretation {
  MetricEvidence metric;
  /// Each measurement has its log density in the metric's own units, which is NaN if it was not screened.
  std::vector<double> log_densities{};
};

// `rows` are the regular measurements of `metric`, as a model is to see them.
Interpretation interpret(MetricEvidence metric, const Dataset& rows, double sign, RandomStream random) {
  const Screening screening = screen_rows(rows, sign, random);
  std::vector<Measurement*> regular;
  std::vector<double> log_densities;
  for (Measurement& one : metric.measurements) {
    const MetricScale scale = metric.scale(one.source);
    log_densities.push_back(one.is_regular() ? screening.log_densities[regular.size()] -
                                                   std::log(scale.slope(scale.apply(one.observed)))
                                             : kNaN);
    if (one.is_regular()) regular.push_back(&one);
  }
  for (const auto& [index, expected] : screening.outliers) {
    Measurement& one = *regular[index];
    const MetricScale scale = metric.scale(one.source);
    one.credibility = Credibility::kSurprising;
    one.expected = scale.undo(expected + (scale.apply(one.observed) - one.row.value));
  }
  return {std::move(metric), std::move(log_densities)};
}

// Returns how much better the first interpretation predicts the online results.
double advantage_of(const Interpretation& first, const Interpretation& second) {
  double total = 0;
  for (std::size_t i = 0; i < first.log_densities.size(); ++i) {
    const double gain = first.log_densities[i] - second.log_densities[i];
    if (std::isfinite(gain) && first.metric.measurements[i].source.is_online()) total += gain;
  }
  return total;
}

}  // namespace

MetricEvidence screen_metric(const Evidence& evidence, const std::string& metric, ScaleChoice choice,
                             RandomStream random) {
  const Problem& problem = evidence.problem();
  const double sign = problem.sign_of(metric);
  MetricEvidence gathered = gather_metric(evidence, metric);
  bring_to_long_run(evidence, gathered);
  discount_sentinels(sign, gathered);

  const std::vector<ScaleCandidate> candidates = scale_candidates(problem, gathered, choice);
  std::vector scaled(candidates.size(), gathered);
  std::vector<Interpretation> readings(candidates.size());
  parallel_for(static_cast<int>(candidates.size()), [&](int c) {
    apply_scales(candidates[c].scales, scaled[c]);
    remove_run_drift(scaled[c]);
    mark_imprecise(scaled[c]);
    readings[c] = interpret(scaled[c], scaled[c].regular_rows(), sign, random);
  });
  std::vector<double> merits(candidates.size());
  for (std::size_t c = 0; c < candidates.size(); ++c)
    merits[c] = advantage_of(readings[c], readings[0]) + candidates[c].log_prior_odds;
  const auto best = std::ranges::max_element(merits) - merits.begin();

  MetricEvidence screened = readings[best].metric;
  bool moves = false;
  if (const Dataset rows = scaled[best].regular_rows(); can_show_movement(rows)) {
    const Interpretation moving = interpret(scaled[best], with_time(rows), sign, random);
    moves = advantage_of(moving, readings[best]) > kMarginForMoving;
    if (moves) screened = moving.metric;
  }
  discount_contradicted(evidence, screened);
  discount_outlying_baselines(screened);
  align_trials(problem, screened);
  if (moves) bring_effects_up_to_date(screened, random);
  return screened;
}

}  // namespace mtbo
