#include "experiments/advisor/screening.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/model/belief.h"
#include "engine/model/outliers.h"
#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

std::string outlier_warning(const UserData& user, const DataRow& row, double expected) {
  return fmt::format(
      "{}: {} of {} is {}, where the other rows suggest about {}. It is doubted as an outlier, and left out "
      "of the model; if it may be real, test that arm again",
      user.place_of(row), excerpt(row.metric_name), excerpt(row.arm_name), row.mean,
      format_beside(expected, std::abs(row.mean - expected)));
}

void warn_of_screening(const UserData& user, const MetricEvidence& metric, Texts& warnings) {
  if (!metric.unlinked_trials.empty() && metric.name == user.problem().objective.metric) {
    warnings.push_back(fmt::format(
        "online trial(s) {} share no arm with an earlier one, so any drift counts as their arms' effect",
        fmt::join(metric.unlinked_trials, ", ")));
  }
  for (const Measurement& one : metric.measurements) {
    const DataRow& row = user.rows[one.record];
    if (one.expected) {
      warnings.push_back(outlier_warning(user, row, *one.expected));
    } else if (!one.is_used) {
      warnings.push_back(
          fmt::format("{}: {} of {} has a sem of {}, far more than arms differ by, and is given no weight",
                      user.place_of(row), excerpt(metric.name), excerpt(row.arm_name), row.sem));
    }
  }
  for (const auto& [record, expected] : metric.outlying_controls)
    warnings.push_back(outlier_warning(user, user.rows[record], expected));
}

}  // namespace

std::vector<MetricEvidence> screen_metrics(const UserData& user, const Evidence& evidence, const Texts& names,
                                           RandomStream random, Texts& warnings) {
  const Objective& objective = user.problem().objective;
  std::vector<MetricEvidence> metrics(names.size());
  parallel_for(static_cast<int>(names.size()), [&](int m) {
    const double sign = names[m] == objective.metric ? objective.sign() : 0;
    metrics[m] = arrange_metric(evidence, names[m], {[&](const Dataset& data) {
                                  return find_outliers(data, sign, random.child("wild"));
                                }});
  });
  for (const MetricEvidence& metric : metrics) warn_of_screening(user, metric, warnings);
  return metrics;
}

void require_online_results(const UserData& user, const std::vector<MetricEvidence>& metrics) {
  const Problem& problem = user.problem();
  const std::string& origin = user.sheet.origin();
  for (std::size_t m = 0; m < problem.metrics().size(); ++m) {
    if (metrics[m].data.count(Source::kOnline) == 0)
      throw InputError(fmt::format("{}: the {} {} has no online result", origin,
                                   m == kObjective ? "objective" : "constraint", excerpt(metrics[m].name)));
  }
  if (!problem.status_quo) return;
  const auto is_measured = [&](const MetricEvidence& metric) {
    return !metric.controls.empty() || std::ranges::any_of(metric.measurements, [&](const Measurement& one) {
      return one.source.is_online() && one.row.point == metric.control_point;
    });
  };
  if (std::ranges::none_of(metrics, is_measured)) {
    throw InputError(fmt::format(
        "{}: the status quo {} has no online result; add its rows, or remove status_quo from the problem",
        origin, excerpt(*problem.status_quo)));
  }
  for (const MetricEvidence& metric : metrics) {
    const bool is_relative = has_relative_bound(problem, metric.name);
    if (is_measured(metric) || !(is_relative || (user.has_baseline && &metric == metrics.data()))) continue;
    throw InputError(fmt::format(
        "{}: the status quo {} has no online result for {}, which arms are {}; add that row", origin,
        excerpt(*problem.status_quo), excerpt(metric.name), is_relative ? "bounded relative to" : "to beat"));
  }
}

}  // namespace mtbo
