# A conda compiler needs its environment's headers: with the system's folder on the include path, it
# would mix two C libraries. CMake looks in the system's folders first unless told.
cmake_path(SET compiler_prefix NORMALIZE "${CMAKE_CXX_COMPILER}/../..")
if(EXISTS "${compiler_prefix}/conda-meta")
  list(APPEND CMAKE_PREFIX_PATH "${compiler_prefix}")
endif()
