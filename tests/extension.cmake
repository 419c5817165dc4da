# The library as a stranger meets it: installed, found in another place than its prefix, and used
# by examples/extension with default flags.
set(stage ${CMAKE_CURRENT_BINARY_DIR}/extension)
set(example ${PROJECT_SOURCE_DIR}/examples/extension)

add_test(NAME "The project installs"
  COMMAND sh -c [[rm -rf "$1" && DESTDIR="$1" "$2" --install "$3" --prefix /prefix]]
          sh ${stage} ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
add_test(NAME "The example extension builds against a moved prefix and runs its study"
  COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${example} ${stage}/build
          --build-generator ${CMAKE_GENERATOR} --build-noclean
          --build-options -DCMAKE_PREFIX_PATH=${stage}/prefix -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
          --test-command extension run ${example}/study.yaml --seeds 2 --quiet --out ${stage}/results)
add_test(NAME "A program runs a study in memory"
  COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR}/examples/library ${stage}/library
          --build-generator ${CMAKE_GENERATOR} --build-noclean
          --build-options -DCMAKE_PREFIX_PATH=${stage}/prefix -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
          --test-command in_memory)
set_tests_properties("A program runs a study in memory" PROPERTIES
  FIXTURES_REQUIRED prefix PASS_REGULAR_EXPRESSION "mtbo: [23]\\.[0-9]+ .*online_only: [0-9]")
set_tests_properties("The project installs" PROPERTIES FIXTURES_SETUP prefix)
set_tests_properties("The example extension builds against a moved prefix and runs its study"
  PROPERTIES FIXTURES_REQUIRED prefix)

add_test(NAME "The library exports nothing from outside its namespace"
  COMMAND sh -c [["$1" -DC --defined-only "$2" > exports.txt && ! grep -vE '^\S+ . (typeinfo for )?mtbo::' exports.txt]]
          sh ${CMAKE_NM} $<TARGET_FILE:mtbo_library>)

# Never built by default: it gives the linter the example's compile commands.
file(GLOB example_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*/*.cpp)
add_library(mtbo_example OBJECT EXCLUDE_FROM_ALL ${example_sources})
set_target_properties(mtbo_example PROPERTIES UNITY_BUILD OFF)
target_link_libraries(mtbo_example PRIVATE mtbo::mtbo mtbo_options)
