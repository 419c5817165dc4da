#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/evidence/trials.h"
#include "mtbo/multi_task_model.h"

namespace mtbo {

/// One result, as models see it.
struct Measurement {
  /// This indexes Evidence::records.
  int record = 0;
  std::string arm_name{};
  SourceId source{};
  int trial_index = 0;
  /// This is the mean as it was observed.
  double observed = 0;
  /// If trials were aligned by their controls, the row's value is on the level of the latest control.
  Row row{};
  /// This is false for an outlier, and for a result that is too imprecise to say anything.
  bool is_used = true;
  /// For an outlier, this is what the other results predict in its place.
  std::optional<double> expected{};
};

struct Outlier {
  /// This indexes the rows or the records that were screened.
  int index = 0;
  /// This is what the other results predict in its place.
  double expected = 0;
};

/// The results of one metric, arranged for a model.
struct MetricEvidence {
  std::string name;
  /// These are the rows of the measurements that are used.
  Dataset data{};
  /// These are all results but those of a baseline.
  std::vector<Measurement> measurements{};
  /// The status quo's results are pooled by online trial, on the level of the rows. An unknown sd is NaN.
  std::map<int, Prediction> controls{};
  /// This is the status quo's point, unless it is a baseline or was never observed.
  std::optional<Point> control_point{};
  /// These online trials share no arm with an earlier one.
  std::vector<int> unlinked_trials{};
  /// These records of a baseline were left out.
  std::vector<Outlier> outlying_controls{};

  [[nodiscard]] bool has_drift() const { return data.only(Source::kOnline).num_tasks() > 1; }
};

struct ArrangementOptions {
  /// If this is set, the rows that it finds are left out, as are outlying baselines and useless results.
  std::function<std::vector<Outlier>(const Dataset&)> find_outliers{};
  ReferenceTrial reference = ReferenceTrial::kLatest;
};

/// Groups a metric's trials into tasks, and aligns the online trials by their controls.
MetricEvidence arrange_metric(const Evidence& evidence, const std::string& metric,
                              const ArrangementOptions& options = {});

/// Returns whether some constraint bounds the metric relative to the status quo.
bool has_relative_bound(const Problem& problem, const std::string& metric);

}  // namespace mtbo
