#include "engine/numerics/vector_width.h"

#include <cstdlib>
#include <string>

#include "mtbo/errors.h"

namespace mtbo {
namespace {

// The features are those that simd/target.h enables.
int widest_bits() {
#if defined(__x86_64__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return 128;
  return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                 __builtin_cpu_supports("avx512vl")
             ? 512
             : 256;
#else
  return 128;
#endif
}

int choose_bits() {
  const char* wanted = std::getenv("MTBO_VECTOR_BITS");
  if (wanted == nullptr || *wanted == '\0') return widest_bits();
  std::string offered;
  for (int bits = 128; bits <= widest_bits(); bits *= 2) {
    if (std::to_string(bits) == wanted) return bits;
    offered += (offered.empty() ? "" : " or ") + std::to_string(bits);
  }
  throw InputError("MTBO_VECTOR_BITS must be " + offered + " on this processor, but is '" + wanted + "'");
}

}  // namespace

int vector_bits() {
  static const int bits = choose_bits();
  return bits;
}

}  // namespace mtbo
