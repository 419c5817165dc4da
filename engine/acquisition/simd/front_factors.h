#pragma once

/// These functions give the expected improvement of several objectives in one pack of draws.

#include <array>

#include "engine/acquisition/front_draws.h"
#include "engine/numerics/simd/normal_tails.h"

namespace mtbo {
MTBO_BEGIN_WIDE

/// An empty sum starts with this exponent, which lies below any term but above that of an absent box.
inline constexpr double kEmptyExponent = -1e290;

using PackOfEachObjective = std::array<Pack, kMostObjectives>;

/// The new arm's objectives are independent and normal in each draw. The pack has the place `index` among
/// the `num_packs` that hold all draws.
struct NormalOutcome {
  PackOfEachObjective means{};
  std::array<double, kMostObjectives> sds{};
  int index = 0;
  int num_packs = 0;

  [[nodiscard]] Pack row(const std::vector<double>& values, int place) const {
    return load_pack(values, place * num_packs + index);
  }
};

/// The improvement is value * exp(exponent). The derivatives in each mean and sd share that factor.
struct FrontFactor {
  Pack exponent{};
  Pack value{};
  PackOfEachObjective by_mean{};
  PackOfEachObjective by_sd{};

  template <bool kDifferentiate>
  void add(const FrontFactor& term, int num_objectives) {
    const Pack lead = term.exponent - exponent;
    const Pack smaller = pack_exp(-pack_max(lead, -lead));
    const Pack own = lead > 0 ? smaller : broadcast(1);
    const Pack other = lead > 0 ? broadcast(1) : smaller;
    exponent = pack_max(exponent, term.exponent);
    value = own * value + other * term.value;
    for (int k = 0; kDifferentiate && k < num_objectives; ++k) {
      by_mean[k] = own * by_mean[k] + other * term.by_mean[k];
      by_sd[k] = own * by_sd[k] + other * term.by_sd[k];
    }
  }
};

/// Returns the expected hypervolume improvement. Within a box, it is the product over the objectives of the
/// expected improvement on the lower side minus that on the upper side.
template <bool kDifferentiate>
inline FrontFactor hypervolume_factor(const FrontDraws& front, const NormalOutcome& outcome) {
  const int count = front.num_objectives;
  FrontFactor sum{.exponent = broadcast(kEmptyExponent)};
  FrontFactor term;
  for (int box = 0; box < front.num_boxes; ++box) {
    term.exponent = outcome.row(front.absences, box);
    term.value = broadcast(1);
    for (int k = 0; k < count; ++k) {
      const double inverse_sd = 1 / outcome.sds[k];
      const Pack z = (outcome.means[k] - outcome.row(front.lower, box * count + k)) * inverse_sd;
      NormalTail side = normal_tail(z);
      if (k < count - 1) {
        const Pack far = (outcome.means[k] - outcome.row(front.upper, box * count + k)) * inverse_sd;
        const NormalTail past = normal_tail(pack_max(far, -2 * pack_max(z, -z) - 100));
        const Pack ratio = pack_exp(past.exponent - side.exponent);
        side = {side.exponent, side.density - ratio * past.density, side.cdf - ratio * past.cdf,
                pack_max(side.improvement - ratio * past.improvement, 1e-12 * side.improvement)};
      }
      term.exponent += side.exponent;
      term.value *= outcome.sds[k] * side.improvement;
      if constexpr (kDifferentiate) {
        const Pack inverse = inverse_sd / side.improvement;
        term.by_mean[k] = side.cdf * inverse;
        term.by_sd[k] = side.density * inverse;
      }
    }
    for (int k = 0; kDifferentiate && k < count; ++k) {
      term.by_mean[k] *= term.value;
      term.by_sd[k] *= term.value;
    }
    sum.add<kDifferentiate>(term, count);
  }
  return sum;
}

/// Returns the expected improvement of ParEGO's weighted value. Each sample's improvement is smoothed, so
/// that it keeps a gradient where no sample improves.
template <bool kDifferentiate>
inline FrontFactor scalarized_factor(const FrontDraws& front, const NormalOutcome& outcome) {
  constexpr double kSmoothing = 0.003;
  constexpr double kShare = 1.0 / FrontDraws::kSamples;
  const int count = front.num_objectives;
  FrontFactor sum{.exponent = broadcast(kEmptyExponent)};
  FrontFactor term;
  for (int sample = 0; sample < FrontDraws::kSamples; ++sample) {
    PackOfEachObjective parts{};
    Pack least = broadcast(kInfinity);
    Pack total{};
    for (int k = 0; k < count; ++k) {
      const Pack value = outcome.means[k] + outcome.sds[k] * outcome.row(front.normals, sample * count + k);
      parts[k] = front.weights[k] * (value - front.ideal[k]);
      least = parts[k] < least ? parts[k] : least;
      total += parts[k];
    }
    const NormalTail tail = normal_tail(
        (least + FrontDraws::kAugmentation * total - outcome.row(front.incumbents, 0)) * (1 / kSmoothing));
    term.exponent = tail.exponent;
    term.value = kShare * kSmoothing * tail.improvement;
    for (int k = 0; kDifferentiate && k < count; ++k) {
      const Pack slope = (parts[k] == least ? broadcast(1) : Pack{}) + FrontDraws::kAugmentation;
      term.by_mean[k] = kShare * front.weights[k] * slope * tail.cdf;
      term.by_sd[k] = term.by_mean[k] * outcome.row(front.normals, sample * count + k);
    }
    sum.add<kDifferentiate>(term, count);
  }
  return sum;
}

MTBO_END_WIDE
}  // namespace mtbo
