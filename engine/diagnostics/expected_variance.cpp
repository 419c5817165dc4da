#include "engine/diagnostics/expected_variance.h"

#include <cmath>

#include "engine/model/gp/gaussian_process.h"
#include "engine/numerics/parallel.h"
#include "engine/numerics/sampling.h"

namespace mtbo {
namespace {

std::vector<double> variances_of(const TwoTaskPrior& prior, const Design& design) {
  // Keeps noiseless designs from being singular.
  const double least_noise = 1e-9 * prior.variance + 1e-300;
  const double scale = std::sqrt(prior.variance);
  Dataset data{static_cast<int>(prior.lengthscales.size()), {Task{}, Task{Source::kOffline}}};
  for (const Point& point : design.offline)
    data.rows.push_back({point, 1, 0, prior.offline_noise_variance + least_noise});
  const Component component{prior.lengthscales,
                            {{scale * std::sqrt(prior.rho2), scale * std::sqrt(1 - prior.rho2)}, {scale, 0}}};
  std::vector<Point> points = design.online;
  points.insert(points.end(), design.targets.begin(), design.targets.end());
  std::vector<std::vector<double>> covariance = GaussianProcess(data, {prior.kernel, {component}, {{}, {}}})
                                                    .joint(points, std::vector(points.size(), kOnlineTask))
                                                    .covariance;
  // Conditioning on one online point at a time gives every count for the price of one.
  std::vector<double> curve;
  for (std::size_t k = 0;; ++k) {
    double sum = 0;
    for (std::size_t i = design.online.size(); i < points.size(); ++i) sum += std::max(0.0, covariance[i][i]);
    curve.push_back(sum / static_cast<double>(design.targets.size()));
    if (k == design.online.size()) return curve;
    const double pivot = std::max(0.0, covariance[k][k]) + prior.online_noise_variance + least_noise;
    for (std::size_t i = k + 1; i < points.size(); ++i) {
      const double gain = covariance[k][i] / pivot;
      const std::size_t end = i < design.online.size() ? points.size() : i + 1;
      for (std::size_t j = i; j < end; ++j) covariance[i][j] -= gain * covariance[k][j];
    }
  }
}

std::vector<Design> without_offline(std::vector<Design> designs) {
  for (Design& design : designs) design.offline.clear();
  return designs;
}

}  // namespace

std::vector<Design> draw_designs(int dimensions, int num_online, int num_offline, int count,
                                 RandomStream random) {
  std::vector<Design> designs;
  for (int i = 0; i < count; ++i) {
    const auto draw = [&](int size, const char* purpose) {
      return sobol_points(size, dimensions, random.child(i).child(purpose));
    };
    designs.push_back({draw(num_online, "online"), draw(num_offline, "offline"), draw(128, "targets")});
  }
  return designs;
}

std::vector<double> expected_variance(const TwoTaskPrior& prior, const std::vector<Design>& designs) {
  std::vector<std::vector<double>> curves(designs.size());
  parallel_for(static_cast<int>(designs.size()), [&](int i) { curves[i] = variances_of(prior, designs[i]); });
  std::vector<double> mean(curves.at(0).size());
  for (const std::vector<double>& curve : curves) {
    for (std::size_t k = 0; k < mean.size(); ++k) mean[k] += curve[k] / static_cast<double>(curves.size());
  }
  return mean;
}

std::vector<double> chai_bound(const TwoTaskPrior& prior, const std::vector<Design>& designs) {
  TwoTaskPrior identical = prior;
  identical.rho2 = 1;
  std::vector<double> bound = expected_variance(identical, designs);
  const std::vector<double> alone = expected_variance(prior, without_offline(designs));
  for (std::size_t k = 0; k < bound.size(); ++k) bound[k] = std::lerp(alone[k], bound[k], prior.rho2);
  return bound;
}

std::vector<double> variance_with_known_simulator(const TwoTaskPrior& prior,
                                                  const std::vector<Design>& designs) {
  TwoTaskPrior rest = prior;
  rest.variance *= 1 - prior.rho2;
  return expected_variance(rest, without_offline(designs));
}

}  // namespace mtbo
