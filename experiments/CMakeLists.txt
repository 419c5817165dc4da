mtbo_add_layer(mtbo_experiments)
# This layer does no heavy arithmetic, and compiles in half the time so.
target_compile_options(mtbo_experiments PRIVATE $<$<CONFIG:Release>:-O1>)

# The shipped configs are compiled in, so that the program needs no path to find them.
file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${configs})
foreach(config IN LISTS configs)
  cmake_path(GET config STEM name)
  file(READ ${config} text)
  string(APPEND shipped_entries "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
configure_file(study/config/shipped_configs.cpp.in shipped_configs.cpp @ONLY)
target_sources(mtbo_experiments PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shipped_configs.cpp)

set_source_files_properties(base/program.cpp PROPERTIES COMPILE_DEFINITIONS
  "MTBO_VERSION=\"${PROJECT_VERSION}\";MTBO_BUILD=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, ${CMAKE_SYSTEM_PROCESSOR}$<$<BOOL:${MTBO_NATIVE}>: native>\"")
target_include_directories(mtbo_experiments SYSTEM PRIVATE ${MTBO_XXHASH_INCLUDE})
target_link_libraries(mtbo_experiments
  PUBLIC mtbo_scenarios fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE Boost::program_options Boost::filesystem yaml-cpp::yaml-cpp Threads::Threads
          ${MTBO_XXHASH_LIBRARY} ${CMAKE_DL_LIBS})
if(MTBO_MPI AND MPI_C_FOUND)
  set_source_files_properties(cli/cluster.cpp PROPERTIES COMPILE_DEFINITIONS "MTBO_HAS_MPI;OMPI_SKIP_MPICXX")
  target_link_libraries(mtbo_experiments PRIVATE MPI::MPI_C)
endif()

add_executable(mtbo_program cli/main.cpp)
target_link_libraries(mtbo_program PRIVATE mtbo_experiments)
set_target_properties(mtbo_program PROPERTIES OUTPUT_NAME mtbo RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
