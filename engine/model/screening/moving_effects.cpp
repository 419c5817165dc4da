#include "engine/model/screening/moving_effects.h"

#include <algorithm>
#include <cmath>

#include "engine/model/fitting/fit.h"
#include "engine/model/screening/outliers.h"
#include "engine/model/sparse/distillation.h"
#include "engine/numerics/parallel.h"

namespace mtbo {
namespace {

Point at_time(Point point, const Dataset& data, int task) {
  double earlier = 0;
  double others = 0;
  for (const Task& other : data.tasks) {
    if (other.source != Source::kOnline || &other == &data.tasks[task]) continue;
    earlier += other.trial_index < data.tasks[task].trial_index ? 1 : 0;
    ++others;
  }
  point.push_back(data.tasks[task].source == Source::kOnline ? earlier / others : 1);
  return point;
}

// Returns the change in an arm's value from its task to the latest, less that of the control if it is given.
Prediction change_of(const GaussianProcess& process, const Row& row, const std::optional<Point>& control) {
  std::vector<Point> points;
  std::vector<int> tasks;
  std::vector<double> weights;
  const auto add = [&](const Point& point, double weight) {
    for (const int task : {kOnlineTask, row.task}) {
      points.push_back(at_time(point, process.data(), task));
      tasks.push_back(task);
      weights.push_back(task == kOnlineTask ? weight : -weight);
    }
  };
  add(row.point, 1);
  if (control) add(*control, -1);
  return process.joint(points, tasks).combined(weights);
}

}  // namespace

bool can_show_movement(const Dataset& data) {
  constexpr int kLeastRows = 10;
  const Dataset online = data.only(Source::kOnline);
  return online.num_tasks() > 1 && online.size() >= std::max(kLeastRows, 3 * online.num_tasks());
}

Dataset with_time(Dataset data) {
  ++data.dimensions;
  for (Row& row : data.rows) row.point = at_time(std::move(row.point), data, row.task);
  return data;
}

void bring_effects_up_to_date(MetricEvidence& metric, RandomStream random) {
  ModelOptions options = kScreenModel;
  options.rows.to_fit = kMostRowsToFit;
  const FitResult fit = fit_surrogate(with_time(metric.data.only(Source::kOnline)), options, random);
  const bool has_control = std::ranges::any_of(metric.data.rows, [&](const Row& row) {
    return metric.data.source(row) == Source::kOnline && row.point == metric.control_point;
  });
  parallel_for(static_cast<int>(metric.measurements.size()), [&](int i) {
    Row& row = metric.measurements[i].row;
    if (metric.data.source(row) != Source::kOnline) return;
    row.noise_variance = fit.process().hyperparameters().tasks[row.task].noise_variance(row.noise_variance);
    if (row.task == kOnlineTask) return;
    const auto [mean, sd] = change_of(fit.process(), row, has_control ? metric.control_point : std::nullopt);
    metric.measurements[i].is_outdated = square(mean) + square(sd) > 4 * row.noise_variance;
    row.value += mean;
    row.noise_variance += square(mean) + square(sd);
  });
  metric.data = metric.regular_rows();
  metric.has_moving_effects = true;
}

}  // namespace mtbo
