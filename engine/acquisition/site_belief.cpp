#include "engine/acquisition/site_belief.h"

#include <algorithm>
#include <cmath>

#include "engine/numerics/parallel.h"

namespace mtbo {

std::vector<std::vector<int>> latest_tasks(const Belief& belief, int num_sources) {
  std::vector tasks(belief.size(), std::vector<int>(num_sources, -1));
  for (int c = 0; c < belief.size(); ++c) {
    const std::vector<Task>& known = belief.criteria[c].surrogate.member(0).data().tasks;
    tasks[c][0] = kOnlineTask;
    for (int t = 0; t < std::ssize(known); ++t) {
      if (known[t].source == Source::kOffline) tasks[c][known[t].simulator + 1] = t;
    }
  }
  return tasks;
}

SiteBelief::SiteBelief(const Belief& belief, std::vector<Point> points,
                       const std::vector<std::vector<int>>& tasks)
    : points_(std::move(points)), laws_(belief.size()), floors_(belief.size()) {
  parallel_for(belief.size(), [&](int c) {
    const Criterion& criterion = belief.criteria[c];
    const Posterior& posterior = criterion.surrogate.member(0);
    std::vector<Point> site_points;
    std::vector<int> site_tasks;
    for (const int task : tasks[c]) {
      site_points.insert(site_points.end(), points_.begin(), points_.end());
      site_tasks.insert(site_tasks.end(), points_.size(), std::max(task, 0));
      laws_[c].noise_variances.push_back(task < 0 ? kInfinity : posterior.result_noise(task));
    }
    JointPosterior joint = posterior.joint(site_points, site_tasks);
    for (double& mean : joint.mean) mean = criterion.orient(mean);
    laws_[c].mean = std::move(joint.mean);
    laws_[c].unit = criterion.unit;
    laws_[c].covariance = std::move(joint.covariance);
    floors_[c] = square(1e-6 * posterior.spread());
  });
}

void SiteBelief::observe(int criterion, int site, double value, double noise_variance) {
  Law& law = laws_[criterion];
  const std::vector<double> shared = law.covariance[site];
  const double variance = std::max(shared[site], 0.0) + noise_variance;
  if (!std::isnormal(variance)) return;
  const double surprise = value - law.mean[site];
  for (std::size_t i = 0; i < shared.size(); ++i) {
    const double gain = shared[i] / variance;
    law.mean[i] += gain * surprise;
    std::vector<double>& row = law.covariance[i];
    for (std::size_t j = 0; j < shared.size(); ++j) row[j] -= gain * shared[j];
  }
}

double SiteBelief::sd(int criterion, int point) const {
  return std::sqrt(std::max(laws_[criterion].covariance[point][point], floors_[criterion]));
}

double SiteBelief::result_sd(int criterion, int point, int source) const {
  const Law& law = laws_[criterion];
  const double variance = law.covariance[site(point, source)][site(point, source)];
  return variance > 0 && std::isfinite(law.noise_variances[source])
             ? std::sqrt(variance + law.noise_variances[source])
             : 0;
}

double SiteBelief::utility(int point, double penalty) const {
  double value = laws_[0].mean[point];
  for (int c = 1; c < std::ssize(laws_); ++c)
    value -= penalty * laws_[c].unit * expected_shortfall(laws_[c].mean[point], sd(c, point));
  return value;
}

}  // namespace mtbo
