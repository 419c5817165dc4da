#pragma once

/// The sources in folders named simd/ are compiled once for each width of vector, into the namespaces lanes2,
/// lanes4 and lanes8. Other code declares their entry points with MTBO_DECLARE_WIDE, and calls them through
/// MTBO_WIDE.

namespace mtbo {

/// Returns the SIMD width of the whole process: 128, 256 or 512. It is MTBO_VECTOR_BITS from the environment,
/// or else the widest that the processor has. Throws InputError if that variable names any other width, or
/// one that the processor lacks.
int vector_bits();

}  // namespace mtbo

#define MTBO_DECLARE_WIDE(...) \
  namespace lanes2 {           \
  __VA_ARGS__;                 \
  }                            \
  namespace lanes4 {           \
  __VA_ARGS__;                 \
  }                            \
  namespace lanes8 {           \
  __VA_ARGS__;                 \
  }

#if defined(__x86_64__)
#define MTBO_WIDE(name) \
  (vector_bits() == 512 ? lanes8::name : vector_bits() == 256 ? lanes4::name : lanes2::name)
#else
#define MTBO_WIDE(name) (vector_bits(), lanes2::name)
#endif
