add_test(NAME "The manual page and the completion know every command and flag"
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/help_test.sh $<TARGET_FILE:mtbo_program>)

set(guard -P ${PROJECT_SOURCE_DIR}/cmake/package_guard.cmake)
add_test(NAME "A native build is not packaged" COMMAND ${CMAKE_COMMAND} -DCPACK_MTBO_NATIVE=ON ${guard})
add_test(NAME "A build with -march is not packaged"
  COMMAND ${CMAKE_COMMAND} "-DCPACK_MTBO_FLAGS=-O3 -march=x86-64-v3" ${guard})
set_tests_properties("A native build is not packaged" "A build with -march is not packaged"
  PROPERTIES PASS_REGULAR_EXPRESSION "must run on any processor")
