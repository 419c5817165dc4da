#pragma once

#include "engine/numerics/simd/pack.h"

namespace mtbo {
MTBO_BEGIN_WIDE

/// Holds functions of the standard normal distribution at z, each divided by exp(exponent). The common factor
/// keeps them accurate however far z lies in the lower tail, without taking a logarithm.
struct NormalTail {
  Pack exponent;
  Pack density;
  Pack cdf;
  /// E[max(0, Z + z)] = density + z cdf.
  Pack improvement;
};

inline NormalTail normal_tail(Pack z) {
  constexpr double kPeak = std::numbers::inv_sqrtpi / std::numbers::sqrt2;
  // Chebyshev interpolant of (1 + a) Phi(-a) exp(a^2 / 2) in (a - 5) / (a + 5), good to 3e-14.
  constexpr std::array kScaledTail{
      -1.446696842322126e-08,  -1.2172131391707809e-08, 1.6518447409907822e-07, 1.0064904927276075e-07,
      -1.2732111599689234e-06, -3.984392833444872e-08,  9.036491925940027e-06,  -9.917199560049995e-06,
      -5.359760094236777e-05,  0.00018234329545165908,  7.788967525890203e-06,  -0.0016760747833618696,
      0.00652200107272094,     -0.015170415025385877,   0.024536963210754093,   -0.026401042996375603,
      0.010002352386406009,    0.031030368426922843,    -0.09155228183402254,   0.4615158298500325};
  constexpr std::array kAsymptotic{945.0, -105.0, 15.0, -3.0, 1.0, 0.0};

  const Pack distance = pack_max(z, -z);
  const Pack inverse = 1 / ((distance + 5) * (distance + 1));
  const Pack tail =
      polynomial(kScaledTail, (distance - 5) * (distance + 1) * inverse) * (distance + 5) * inverse;
  // The difference loses its digits to cancellation far in the tail, so an asymptotic series takes over.
  const Pack loss = distance > 40 ? kPeak * polynomial(kAsymptotic, 1 / pack_max(z * z, broadcast(1)))
                                  : kPeak - distance * tail;
  const Pack exponent = -0.5 * z * z;
  const Pack factor = pack_exp(exponent);
  return {.exponent = z < 0 ? exponent : Pack{},
          .density = z < 0 ? broadcast(kPeak) : kPeak * factor,
          .cdf = z < 0 ? tail : 1 - tail * factor,
          .improvement = z < 0 ? loss : z + loss * factor};
}

MTBO_END_WIDE
}  // namespace mtbo
