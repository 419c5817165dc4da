#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <numbers>
#include <vector>

#include "engine/numerics/simd/target.h"

namespace mtbo {  // NOLINT(modernize-concat-nested-namespaces): a macro opens the next.
MTBO_BEGIN_WIDE

inline constexpr int kLanes = MTBO_LANES;

/// One SIMD register of doubles, by the vector extension that GCC and Clang have on any processor.
using Pack = double __attribute__((vector_size(8 * kLanes)));
using PackBits = std::uint64_t __attribute__((vector_size(8 * kLanes)));

/// Containers hold this in place of a Pack, since their code is compiled without the wide instructions.
struct alignas(sizeof(Pack)) StoredPack {
  std::array<double, kLanes> lanes;
};

constexpr int packs_for(int count) { return (count + kLanes - 1) / kLanes; }

inline Pack broadcast(double value) { return value - Pack{}; }
inline Pack pack_max(Pack a, Pack b) { return a > b ? a : b; }

/// Returns the numbers from index * kLanes on as one pack. They need no alignment.
inline Pack load_pack(const std::vector<double>& values, int index) {
  Pack pack;
  std::memcpy(&pack, values.data() + index * kLanes, sizeof(Pack));
  return pack;
}

inline void store_pack(std::vector<double>& values, int index, Pack pack) {
  std::memcpy(values.data() + index * kLanes, &pack, sizeof(Pack));
}

/// Writes the first `count` lanes.
[[gnu::always_inline]] inline void store_lanes(Pack pack, int count, double* values) {
  if (count == kLanes) {
    std::memcpy(values, &pack, sizeof(Pack));
  } else {
    for (int lane = 0; lane < count; ++lane) values[lane] = pack[lane];
  }
}

inline double lane_sum(Pack pack) {
  double sum = pack[0];
  for (int lane = 1; lane < kLanes; ++lane) sum += pack[lane];
  return sum;
}

inline double lane_max(Pack pack) {
  double highest = pack[0];
  for (int lane = 1; lane < kLanes; ++lane) highest = pack[lane] > highest ? pack[lane] : highest;
  return highest;
}

inline Pack pack_sqrt(Pack pack) {
  Pack root{};
  for (int lane = 0; lane < kLanes; ++lane) root[lane] = std::sqrt(pack[lane]);
  return root;
}

/// Evaluates a polynomial whose coefficients run from the highest power down. Horner's rule in x^2 gives two
/// independent chains of operations, which the processor can overlap.
template <std::size_t kCount>
inline Pack polynomial(const std::array<double, kCount>& coefficients, Pack x) {
  const Pack square = x * x;
  Pack first = broadcast(coefficients[0]);
  Pack second = broadcast(coefficients[1]);
#pragma GCC unroll 32
  for (std::size_t i = 2; i < kCount; ++i) {
    Pack& sum = i % 2 == 0 ? first : second;
    sum = sum * square + coefficients[i];
  }
  return kCount % 2 == 0 ? first * x + second : second * x + first;
}

/// Returns exp(x) for x <= 700, to a few ulps. It returns 0 below -150, since products of such values would
/// be subnormal, which slows some processors a hundredfold.
inline Pack pack_exp(Pack x) {
  constexpr double kRounder = 0x1.8p52;
  constexpr double kLn2High = 0x1.62e42feep-1;  // NOLINT(modernize-use-std-numbers): cut short to be exact.
  constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
  constexpr std::array kTaylor{
      1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720,
      1.0 / 120,       1.0 / 24,       1.0 / 6,       0.5,          1.0,         1.0};
  const Pack shifted = x * std::numbers::log2e + kRounder;
  const Pack exponent = shifted - kRounder;
  const Pack remainder = x - exponent * kLn2High - exponent * kLn2Low;
  const auto power = reinterpret_cast<Pack>((reinterpret_cast<PackBits>(shifted) + 1023) << 52);
  return x < -150 ? Pack{} : polynomial(kTaylor, remainder) * power;
}

/// Numbers stored in whole packs, and zero until written.
class PackVector {
 public:
  PackVector() = default;
  explicit PackVector(int size) : packs_(packs_for(size)) {}

  [[nodiscard]] int num_packs() const { return static_cast<int>(packs_.size()); }
  Pack& pack(int index) { return reinterpret_cast<Pack*>(packs_.data())[index]; }
  [[nodiscard]] const Pack& pack(int index) const {
    return reinterpret_cast<const Pack*>(packs_.data())[index];
  }
  double& operator[](int index) { return reinterpret_cast<double*>(packs_.data())[index]; }
  double operator[](int index) const { return reinterpret_cast<const double*>(packs_.data())[index]; }

  void set_zero() {
    for (int i = 0, count = num_packs(); i < count; ++i) pack(i) = Pack{};
  }

  [[nodiscard]] double dot(const PackVector& other) const {
    Pack sum{};
    for (int i = 0; i < num_packs(); ++i) sum += pack(i) * other.pack(i);
    return lane_sum(sum);
  }

 private:
  std::vector<StoredPack> packs_;
};

MTBO_END_WIDE
}  // namespace mtbo
