#include "experiments/advisor/screening.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "engine/model/belief.h"
#include "engine/model/screening/screened_metric.h"
#include "engine/numerics/parallel.h"
#include "experiments/base/text.h"
#include "mtbo/errors.h"

namespace mtbo {
namespace {

std::string warning_of(const UserData& user, const Measurement& one) {
  const DataRow& row = user.rows[one.record];
  const std::string result =
      fmt::format("{}: {} of {}", user.place_of(row), excerpt(row.metric_name), excerpt(row.arm_name));
  if (!one.expected) {
    return fmt::format("{} has a sem of {}, far more than arms differ by, so it informs no other arm", result,
                       row.sem);
  }
  const char* treatment =
      !one.source.is_online() ? "It is an outlier, and is left out"
      : one.credibility == Credibility::kDiscounted
          ? "It is an outlier, and is left out, because other runs of that arm contradict it"
          : "This surprising result counts for that arm, but as an outlier it informs no "
            "other; to be sure of "
            "it, test that arm again";
  return fmt::format("{} is {}, where the other rows suggest about {}. {}", result, row.mean,
                     format_beside(*one.expected, std::abs(row.mean - *one.expected)), treatment);
}

void warn_of_screening(const UserData& user, const MetricEvidence& metric, Texts& warnings) {
  constexpr int kMostWarnings = 20;
  if (!metric.unlinked_trials.empty() && metric.name == user.problem().objective.metric) {
    warnings.push_back(fmt::format(
        "online trial(s) {} share no arm with an earlier one, so any drift counts as their arms' effect",
        fmt::join(metric.unlinked_trials, ", ")));
  }
  std::map<double, std::vector<const Measurement*>> odd;
  for (const std::vector<Measurement>* results : {&metric.baseline, &metric.measurements}) {
    for (const Measurement& one : *results) {
      if (!one.is_regular()) odd[one.observed].push_back(&one);
    }
  }
  int count = 0;
  for (const auto& [value, alike] : odd) {
    std::vector<const DataRow*> sentinels;
    for (const Measurement* one : alike) {
      if (alike.size() > 1 && one->credibility == Credibility::kDiscounted) {
        sentinels.push_back(&user.rows[one->record]);
      } else if (++count <= kMostWarnings) {
        warnings.push_back(warning_of(user, *one));
      }
    }
    if (sentinels.empty()) continue;
    warnings.push_back(
        fmt::format("{}: several arms have the same outlier of {}, {}, which is taken to mark a failure and "
                    "is left out: {}",
                    user.sheet.origin(), excerpt(metric.name), value, list_arms(sentinels)));
  }
  if (count > kMostWarnings)
    warnings.push_back(fmt::format("{} more results of {} are outliers or too imprecise to inform other arms",
                                   count - kMostWarnings, excerpt(metric.name)));
}

}  // namespace

std::vector<MetricEvidence> screen_metrics(const UserData& user, const Evidence& evidence, const Texts& names,
                                           RandomStream random, Texts& warnings) {
  std::vector<MetricEvidence> metrics(names.size());
  parallel_for(static_cast<int>(names.size()), [&](int m) {
    metrics[m] = screen_metric(evidence, names[m], user.file.format_of(names[m]).scale, random.child("wild"));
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
    if (user.layout && !user.layout->arm.name)
      throw InputError(fmt::format("{}: there is no column 'arm_name', in which to find the status quo {}",
                                   origin, excerpt(*problem.status_quo)));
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
