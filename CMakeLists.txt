cmake_minimum_required(VERSION 3.25)
project(mtbo VERSION 1.1.0 LANGUAGES C CXX
        DESCRIPTION "Testbed for online-offline Bayesian optimization")

option(MTBO_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(MTBO_INSTALL "Add the rules to install" ${PROJECT_IS_TOP_LEVEL})
option(MTBO_NATIVE "Build for this processor alone; such a build cannot be packaged" OFF)
option(MTBO_MPI "Spread runs over MPI ranks, if Open MPI is found" ${PROJECT_IS_TOP_LEVEL})
option(MTBO_WERROR "Treat warnings as errors" OFF)
set(MTBO_SANITIZE "" CACHE STRING "The value of -fsanitize=")

include(cmake/conda.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(engine)
add_subdirectory(recsys)
add_subdirectory(scenarios)
add_subdirectory(experiments)
include(cmake/library.cmake)

if(MTBO_INSTALL)
  include(cmake/install.cmake)
  if(PROJECT_IS_TOP_LEVEL)
    include(cmake/package.cmake)
  endif()
endif()

if(MTBO_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
