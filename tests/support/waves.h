#pragma once

#include <cmath>
#include <numbers>

#include "engine/acquisition/batch_search.h"
#include "engine/acquisition/noisy_improvement.h"
#include "engine/model/fitting/fit.h"
#include "engine/numerics/sampling.h"

// The smooth problem of the same name in botorch_peer.py: minimize metric 0 while metric 1 is at
// most kWavesBound.
namespace mtbo::testing {

inline constexpr double kWavesBound = 1.25;

struct Waves {
  int dimensions = 10;
  int online = 20;
  int offline = 100;
  /// The offline rows take turns among them.
  int batches = 1;
  int seed = 0;
};

inline double waves(const Point& x, int metric, Source source) {
  constexpr double kPi = std::numbers::pi;
  const int dimensions = static_cast<int>(x.size());
  double value = metric == 0 ? 0 : kWavesBound;
  for (int j = 0; j < dimensions; ++j) {
    value +=
        metric == 0 ? std::sin(2 * kPi * x[j] + j + 1) / (j + 1) : std::cos(kPi * x[j]) / (dimensions - j);
  }
  return source == Source::kOnline ? value : 1.5 * value + 0.3 + 0.5 * std::sin(kPi * (x.front() + x.back()));
}

inline Dataset waves_dataset(const Waves& shape, int metric = 0) {
  constexpr double kNoiseSd = 0.1;
  const RandomStream random(shape.seed);
  RandomStream noise = random.child(metric);
  Dataset data{.dimensions = shape.dimensions};
  for (int batch = 1; batch <= shape.batches; ++batch) data.tasks.push_back({Source::kOffline, batch});
  for (const Point& point : sobol_points(shape.online + shape.offline, shape.dimensions, random)) {
    const int task = data.size() < shape.online ? kOnlineTask : 1 + data.size() % shape.batches;
    const double value = waves(point, metric, data.tasks[task].source) + kNoiseSd * noise.normal();
    data.rows.push_back({point, task, value, square(kNoiseSd)});
  }
  return data;
}

inline Belief waves_belief(const Waves& shape, const ModelOptions& options = {}, double bound = kWavesBound) {
  const auto fitted = [&](int metric) {
    return fit_surrogate(waves_dataset(shape, metric), options, RandomStream(shape.seed)).surrogate;
  };
  Belief belief{{{fitted(0), -1}}};
  belief.add_bound("constraint", fitted(1), {-1, bound});
  return belief;
}

inline std::vector<Point> online_arms(const Belief& belief) {
  return belief.objective().surrogate.data().points(Source::kOnline);
}

/// Returns a request for a batch in the unit cube, after the belief's own online rows.
inline BatchRequest request_of(const Belief& belief, int count, RandomStream random = RandomStream(1)) {
  const Problem cube{std::vector<Parameter>(belief.dimensions()), {"objective"}, {}, {}};
  return {Domain(cube), belief, {}, online_arms(belief), count, random};
}

inline constexpr SearchOptions kTenfoldSearch{
    .draws = 320, .raw_points = 5120, .starts = 40, .evaluations = 300};

/// The noisy EI of a whole batch, as the sum of what each arm adds, with draws that no search saw.
inline double joint_improvement(const Belief& belief, const std::vector<Point>& batch) {
  NoisyImprovement improvement(belief, online_arms(belief), static_cast<int>(batch.size()), 4096,
                               RandomStream(0).child("joint improvement"));
  const auto evaluator = improvement.evaluator();
  double sum = 0;
  for (const Point& arm : batch) {
    sum += std::exp(evaluator->value(arm, {}));
    improvement.add_arm(arm);
  }
  return sum;
}

}  // namespace mtbo::testing
