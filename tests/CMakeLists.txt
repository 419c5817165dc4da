find_package(Catch2 CONFIG REQUIRED)
include(Catch)

add_subdirectory(benchmarks)
add_subdirectory(packaging)
if(MTBO_INSTALL)
  include(extension.cmake)
endif()

# One test program from every source in the given folders.
function(mtbo_add_tests name)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE Catch2::Catch2WithMain fmt::fmt nlohmann_json::nlohmann_json)
  target_compile_definitions(${name} PRIVATE MTBO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Test code compiles three times faster so, and its time goes into the layers that it calls.
  target_compile_options(${name} PRIVATE -O1)
  catch_discover_tests(${name})
endfunction()

mtbo_add_tests(mtbo_core_tests engine recsys scenarios)
target_link_libraries(mtbo_core_tests PRIVATE mtbo_scenarios mtbo_recsys Eigen3::Eigen)
