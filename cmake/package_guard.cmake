# Run by CPack before it packs. Refuses a build that could crash on another processor.
if(CPACK_MTBO_NATIVE)
  set(cause "MTBO_NATIVE")
elseif(CPACK_MTBO_FLAGS MATCHES " (-m(arch=|cpu=|avx|bmi|fma|sse[34]|ssse)[^ ]*)")
  set(cause "the compiler flag ${CMAKE_MATCH_1}")
endif()
if(cause)
  message(FATAL_ERROR "A package must run on any processor of its architecture, but this build has ${cause}. "
                      "Make one without it: cmake --workflow --preset package --fresh")
endif()
