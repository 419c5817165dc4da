#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "mtbo/random_stream.h"
#include "recsys/population.h"

namespace mtbo::recsys {

/// The stretch of traffic that one simulator batch replays. The default is the online world's.
struct Window {
  /// A user's weight is exp(tilt . traits).
  std::array<double, 2> tilt{};
  double age_scale = 1;
  int num_candidates = kUsualCandidates;

  static Window draw(double drift, RandomStream random) {
    const auto shift = [&] { return drift * std::numbers::sqrt3 * (2 * random.uniform() - 1); };
    return {{0.2 * shift(), 0.2 * shift()},
            std::exp(0.2 * shift()),
            std::clamp(static_cast<int>(std::lround(kUsualCandidates * std::exp(0.25 * shift()))), kSlateSize,
                       kMaxCandidates)};
  }
};

}  // namespace mtbo::recsys
