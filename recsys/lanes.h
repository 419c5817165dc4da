#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

namespace mtbo::recsys {

/// Sessions are processed in blocks, one SIMD lane each.
inline constexpr int kBlockSize = 16;

template <typename Value>
struct alignas(64) LanesOf : std::array<Value, kBlockSize> {};
using Lanes = LanesOf<float>;

/// Returns exp(x) to single precision, without branches or calls, so that loops over lanes vectorize.
[[gnu::always_inline]] inline float lane_exp(float x) {
  constexpr float kRounder = 0x1.8p23F;
  x = x < -60 ? -60 : x;
  x = x > 60 ? 60 : x;
  const float shifted = x * std::numbers::log2e_v<float> + kRounder;
  const float exponent = shifted - kRounder;
  // NOLINTNEXTLINE(modernize-use-std-numbers): ln 2 in two parts, so that the first product is exact.
  const float r = x - exponent * 0.693359375F + exponent * 2.12194440e-4F;
  const float series =
      1 + r * (1 + r * (1.0F / 2 + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120 + r * (1.0F / 720))))));
  return series * std::bit_cast<float>((std::bit_cast<std::uint32_t>(shifted) + 127) << 23);
}

[[gnu::always_inline]] inline float lane_logistic(float x) { return 1 / (1 + lane_exp(-x)); }

}  // namespace mtbo::recsys
