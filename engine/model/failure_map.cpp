#include "engine/model/failure_map.h"

#include <algorithm>

#include "engine/evidence/thinning.h"
#include "engine/model/fitting/fit.h"

namespace mtbo {

FailureMap::FailureMap(const std::vector<Point>& finished, const std::vector<Point>& failed,
                       RandomStream random) {
  Dataset data{static_cast<int>(failed.at(0).size())};
  for (const Point& point : finished) data.rows.push_back({point, kOnlineTask, 1, kNaN});
  for (const Point& point : failed) data.rows.push_back({point, kOnlineTask, -1, kNaN});
  const ModelOptions options{
      .tasks = TaskKernel::kOnlineOnly, .kernel = Kernel::kMatern52, .prior = LengthscalePrior::kLogNormal};
  process_ = fit_surrogate(thinned(data, 400, 0, random, -1), options, random).processes[0];
  // If failures strike anywhere, no place looks safe, so the threshold falls to that of a typical finished
  // arm.
  std::vector<double> means;
  for (const Row& row : process_->data().rows) {
    if (row.value > 0) means.push_back(process_->predict(row.point).mean);
  }
  threshold_ = means.empty() ? -kInfinity : std::min(threshold_, quantile(means, 0.25) - 0.2);
}

bool FailureMap::allows(const Point& point) const {
  const std::vector<double>& lengthscales = process_->hyperparameters().components[0].lengthscales;
  const Row& nearest = *std::ranges::min_element(process_->data().rows, {}, [&](const Row& row) {
    double distance = 0;
    for (std::size_t j = 0; j < point.size(); ++j)
      distance += square((point[j] - row.point[j]) / lengthscales[j]);
    return distance;
  });
  return nearest.value > 0 && process_->predict(point).mean >= threshold_;
}

}  // namespace mtbo
