#include "engine/acquisition/site_belief.h"

#include <algorithm>
#include <cmath>

#include "engine/decision/utility.h"
#include "engine/numerics/parallel.h"

namespace mtbo {

SiteBelief::SiteBelief(Belief belief, std::vector<Point> points, int num_sources)
    : belief_(std::move(belief)),
      points_(std::move(points)),
      distributions_(belief_.size()),
      floors_(belief_.size()) {
  parallel_for(belief_.size(), [&](int c) {
    const Criterion& criterion = belief_.criteria[c];
    const Surrogate& surrogate = criterion.surrogate;
    std::vector<Point> site_points;
    std::vector<int> site_tasks;
    std::vector<double> noises;
    for (int source = 0; source < num_sources; ++source) {
      const std::optional<int> task = surrogate.data().task_of(SourceId(source));
      site_points.insert(site_points.end(), points_.begin(), points_.end());
      site_tasks.insert(site_tasks.end(), points_.size(), task.value_or(kOnlineTask));
      noises.push_back(task ? surrogate.result_noise(*task) : kInfinity);
    }
    distributions_[c] = {surrogate.joint(site_points, site_tasks), std::move(noises)};
    for (double& mean : distributions_[c].mean) mean = criterion.orient(mean);
    floors_[c] = square(1e-6 * surrogate.spread());
  });
}

void SiteBelief::observe(int criterion, int point, SourceId source, double value) {
  Distribution& joint = distributions_[criterion];
  const int observed = site(point, source);
  const std::vector<double> shared = joint.covariance[observed];
  const double variance = std::max(shared[observed], 0.0) + joint.noise_variances[source.number()];
  if (!std::isnormal(variance)) return;
  const double surprise = value - joint.mean[observed];
  for (std::size_t i = 0; i < shared.size(); ++i) {
    const double gain = shared[i] / variance;
    joint.mean[i] += gain * surprise;
    std::vector<double>& row = joint.covariance[i];
    for (std::size_t j = 0; j < shared.size(); ++j) row[j] -= gain * shared[j];
  }
}

Prediction SiteBelief::predict(int criterion, int point) const {
  const Distribution& joint = distributions_[criterion];
  return {joint.mean[point], std::sqrt(std::max(joint.covariance[point][point], floors_[criterion]))};
}

double SiteBelief::result_sd(int criterion, int point, SourceId source) const {
  const Distribution& joint = distributions_[criterion];
  const double variance = joint.covariance[site(point, source)][site(point, source)];
  const double noise = joint.noise_variances[source.number()];
  return variance > 0 && std::isfinite(noise) ? std::sqrt(variance + noise) : 0;
}

double SiteBelief::utility(int point, const Preference& preference) const {
  return expected_utility(belief_, preference, [&](int c) { return predict(c, point); });
}

}  // namespace mtbo
