#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/evidence/scale.h"
#include "engine/evidence/trials.h"

namespace mtbo {

/// Says how far a result is believed.
enum class Credibility : std::uint8_t {
  kRegular,     ///< The result informs every arm.
  kImprecise,   ///< The result is so noisy that it informs only its own arm.
  kSurprising,  ///< The other results do not predict this one, so it informs only its own arm.
  kDiscounted,  ///< There is evidence that the measurement went wrong, so it informs no arm.
};

/// One result, as models see it.
struct Measurement {
  /// This indexes Evidence::records.
  int record = 0;
  std::string arm_name{};
  SourceId source{};
  int trial_index = 0;
  /// This is the mean as it was observed.
  double observed = 0;
  /// The row's value is on the scale of its source. If drift was taken out, it is on the latest level.
  Row row{};
  Credibility credibility = Credibility::kRegular;
  /// For a surprising or discounted result, the others predict this in its place, in the metric's units.
  std::optional<double> expected{};
  /// This is true if the arm's effect has changed since, by more than the result's noise.
  bool is_outdated = false;

  [[nodiscard]] bool is_regular() const { return credibility == Credibility::kRegular; }
};

/// The results of one metric, arranged for a model.
struct MetricEvidence {
  std::string name;
  /// These are the rows of the regular measurements.
  Dataset data{};
  /// These are all results but those of a baseline.
  std::vector<Measurement> measurements{};
  /// These are the online results of a status quo that is a baseline. Their rows have no point.
  std::vector<Measurement> baseline{};
  /// The status quo's results are pooled by online trial, on the level of the rows. An unknown sd is NaN.
  std::map<int, Prediction> controls{};
  /// This is the status quo's point, unless it is a baseline or was never observed.
  std::optional<Point> control_point{};
  /// These online trials share no arm with an earlier one.
  std::vector<int> unlinked_trials{};
  /// This is true if the online trial index only counts runs. All controls are then pooled as one.
  bool counts_runs = false;
  /// A source that is not listed is on the linear scale.
  std::map<SourceId, MetricScale> scales{};
  /// This is true if a drift over single runs was taken out of the online rows.
  bool has_run_drift = false;
  /// This is true if the arms' effects change from trial to trial, so that earlier rows were updated.
  bool has_moving_effects = false;
  /// If results were brought to the long run, they share an error with this sd, in the metric's own units.
  double long_run_sd = 0;

  [[nodiscard]] bool has_drift() const { return data.only(Source::kOnline).num_tasks() > 1; }
  [[nodiscard]] MetricScale scale(SourceId source = kOnlineSource) const {
    return scales.contains(source) ? scales.at(source) : MetricScale();
  }
  /// Returns the control that was measured beside the results of an online trial, if there is one.
  [[nodiscard]] std::optional<Prediction> control_in(int trial_index) const;
  /// Returns the online results of each arm that have the best credibility among that arm's results.
  [[nodiscard]] std::map<Point, std::vector<const Measurement*>> own_results() const;
  /// Returns the rows of the measurements that are regular now.
  [[nodiscard]] Dataset regular_rows() const;
};

/// Returns a metric's results with its trials grouped into tasks. `data` has no rows until `align_trials`.
MetricEvidence gather_metric(const Evidence& evidence, const std::string& metric,
                             ReferenceTrial reference = ReferenceTrial::kLatest, Ages ages = Ages::kLatest);

/// Puts the rows of gathered results on these scales.
void apply_scales(std::map<SourceId, MetricScale> scales, MetricEvidence& metric);

/// Pools the controls, aligns the online trials by them where a model could not, and fills in `data`.
void align_trials(const Problem& problem, MetricEvidence& metric);

/// Gathers and aligns a metric's results, and believes them all.
MetricEvidence arrange_metric(const Evidence& evidence, const std::string& metric,
                              ReferenceTrial reference = ReferenceTrial::kLatest, Ages ages = Ages::kLatest);

/// Returns the weights with which repeated results are averaged. They are proportional to the precisions, or
/// equal if some sem is unknown or 0, and they sum to 1.
std::vector<double> pooling_weights(const std::vector<const Measurement*>& results);

/// Returns the weighted mean of the rows. Its sd is NaN if some sem is unknown, unless `unknown_noise` gives
/// the variance of such a result.
Prediction pooled(const std::vector<const Measurement*>& results, double unknown_noise = kNaN);

/// Returns whether some constraint bounds the metric relative to the status quo.
bool has_relative_bound(const Problem& problem, const std::string& metric);

}  // namespace mtbo
