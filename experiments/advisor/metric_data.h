#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/model/belief.h"
#include "engine/problem/space.h"
#include "experiments/data/user_data.h"

namespace mtbo {

inline constexpr const char* kSummaryNote =
    "the offline rows enter approximately, through inducing points, and the online rows exactly";

/// A result of the file, as models see it.
struct Measurement {
  const DataRow* origin = nullptr;
  /// On the level of the latest trial's control, if the metric is judged against that.
  Row row{};
  bool is_used = true;
  /// Of a row that is doubted: what the others predict in its place, in the file's own units.
  std::optional<double> expected{};
};

/// One metric's results, made fit for models. The rows of a UserData must outlive it.
struct MetricData {
  std::string name;
  /// The measurements that are used. Task 0 is the latest online trial, with any that cannot be told from it.
  Dataset data{};
  /// All but those of a baseline.
  std::vector<Measurement> measurements{};
  /// The status quo's own results, by online trial, on the level of `measurements`. An sd is NaN if unknown.
  std::map<int, Prediction> controls{};
  /// Of the status quo, unless it is a baseline or has no rows.
  std::optional<Point> control_point{};
  Texts warnings{};

  [[nodiscard]] bool has_drift() const;
  /// The status quo's level in the latest trial; none if it is a baseline without results.
  [[nodiscard]] std::optional<Prediction> control_level(const Surrogate& surrogate,
                                                        double unknown_noise) const;
};

/// Groups trials into tasks, takes out wild and useless rows, and lines the trials up by their controls.
/// Throws InputError past the limit on trials.
MetricData arrange_metric(const UserData& user, const Space& space, const std::string& metric,
                          RandomStream random);

/// Throws InputError, naming it, if a metric of the problem has no online result, or the status quo has none
/// where it is needed. `metrics` start with the problem's.
void require_online_results(const UserData& user, const std::vector<MetricData>& metrics);

/// From a surrogate and the noise of a result for each of the problem's metrics.
Belief belief_of(const Problem& problem, const std::vector<MetricData>& metrics,
                 const std::vector<Surrogate>& surrogates, const std::vector<double>& noise_variances);

}  // namespace mtbo
