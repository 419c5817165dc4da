#pragma once

/// Code between MTBO_BEGIN_WIDE and MTBO_END_WIDE may use the instructions of MTBO_LANES. Include nothing
/// there.
///
/// A compiler flag would also widen the inline functions of every header, and the linker could then keep such
/// a copy for the whole program. With a pragma they stay narrow, so a vector must never pass to or from one
/// by value.

#ifndef MTBO_LANES
#define MTBO_LANES 2
#endif

#define MTBO_PRAGMA(text) _Pragma(#text)
#if MTBO_LANES == 2
#define MTBO_ENABLE(features)
#define MTBO_RESTORE
#elif defined(__clang__)
#define MTBO_ENABLE(features) \
  MTBO_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define MTBO_RESTORE MTBO_PRAGMA(clang attribute pop)
#else
#define MTBO_ENABLE(features) MTBO_PRAGMA(GCC push_options) MTBO_PRAGMA(GCC target(features))
#define MTBO_RESTORE MTBO_PRAGMA(GCC pop_options)
#endif

// The pragmas come last, since g++ 15 drops whatever follows them in a macro.
#if MTBO_LANES == 8
#define MTBO_LANES_NAMESPACE lanes8
#define MTBO_BEGIN_WIDE \
  namespace lanes8 {    \
  MTBO_ENABLE("avx2,fma,avx512f,avx512dq,avx512vl")
#elif MTBO_LANES == 4
#define MTBO_LANES_NAMESPACE lanes4
#define MTBO_BEGIN_WIDE \
  namespace lanes4 {    \
  MTBO_ENABLE("avx2,fma")
#else
#define MTBO_LANES_NAMESPACE lanes2
#define MTBO_BEGIN_WIDE namespace lanes2 {
#endif
#define MTBO_END_WIDE \
  }                   \
  MTBO_RESTORE
