find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options filesystem)
find_package(Eigen3 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp) # Before 0.8 the target had no namespace.
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# Debian ships two NLopt packages whose CMake files claim one name.
find_path(MTBO_NLOPT_INCLUDE nlopt.h REQUIRED)
find_library(MTBO_NLOPT_LIBRARY nlopt REQUIRED)
find_path(MTBO_XXHASH_INCLUDE xxhash.h REQUIRED)
find_library(MTBO_XXHASH_LIBRARY xxhash REQUIRED)

if(MTBO_MPI)
  find_package(MPI COMPONENTS C)
endif()
