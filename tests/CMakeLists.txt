find_package(Catch2 CONFIG REQUIRED)
include(Catch)

add_subdirectory(benchmarks)
add_subdirectory(packaging)
if(MTBO_INSTALL)
  include(extension.cmake)
endif()

add_custom_target(mtbo_unit_tests)

# One test program from every source in the given folders.
function(mtbo_add_tests name label)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE Catch2::Catch2WithMain mtbo_fmt mtbo_json)
  target_compile_definitions(${name} PRIVATE MTBO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test code compiles three times faster so, and its time goes into the layers that it calls.
  if(MTBO_SANITIZE)
    target_compile_options(${name} PRIVATE -O0)
  else()
    target_compile_options(${name} PRIVATE -O1)
  endif()
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  catch_discover_tests(${name} PROPERTIES LABELS ${label})
  if(label STREQUAL sanitized)
    add_dependencies(mtbo_unit_tests ${name})
  endif()
endfunction()

mtbo_add_tests(mtbo_engine_tests sanitized engine)
target_link_libraries(mtbo_engine_tests PRIVATE mtbo_scenarios mtbo_recsys mtbo_eigen)
mtbo_add_tests(mtbo_world_tests plain recsys scenarios)
target_link_libraries(mtbo_world_tests PRIVATE mtbo_scenarios mtbo_recsys mtbo_eigen)
mtbo_add_tests(mtbo_experiment_tests sanitized experiments parsers)
target_link_libraries(mtbo_experiment_tests PRIVATE mtbo_study mtbo_advisor)

# Links only with clang and MTBO_SANITIZE=fuzzer-no-link.
add_executable(mtbo_fuzz EXCLUDE_FROM_ALL fuzz/fuzz_parsers.cpp)
target_link_libraries(mtbo_fuzz PRIVATE mtbo_study -fsanitize=fuzzer)

find_program(MTBO_PYTHON python3 REQUIRED)
set(environment MTBO_PROGRAM=$<TARGET_FILE:mtbo_program> PYTHONDONTWRITEBYTECODE=1 MTBO_SANITIZE=${MTBO_SANITIZE})
if(MTBO_MPI AND MPI_C_FOUND)
  list(APPEND environment MTBO_MPIRUN=${MPIEXEC_EXECUTABLE})
endif()
file(GLOB modules CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(module IN LISTS modules)
  cmake_path(GET module STEM name)
  add_test(NAME ${name} COMMAND ${MTBO_PYTHON} -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/end_to_end)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}")
endforeach()
