# Each dependency gets a target of this project's own. The usual ones, such as Eigen3::Eigen, would be
# those of a parent project that has other versions; so would its include directories.
set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")

# Defines mtbo_NAME from a header and a library, if any. MTBO_NAME_INCLUDE and MTBO_NAME_LIBRARY override.
function(mtbo_find name header)
  string(TOUPPER MTBO_${name} variable)
  add_library(mtbo_${name} INTERFACE IMPORTED GLOBAL)
  find_path(${variable}_INCLUDE ${header} PATH_SUFFIXES eigen3 REQUIRED)
  target_include_directories(mtbo_${name} INTERFACE ${${variable}_INCLUDE})
  if(ARGN)
    find_library(${variable}_LIBRARY NAMES ${ARGN} NAMES_PER_DIR REQUIRED)
    target_link_libraries(mtbo_${name} INTERFACE ${${variable}_LIBRARY})
  endif()
endfunction()

mtbo_find(boost boost/version.hpp)
mtbo_find(eigen Eigen/Core)
mtbo_find(fmt fmt/format.h fmt)
mtbo_find(json nlohmann/json.hpp)
mtbo_find(lp_solve lpsolve/lp_lib.h lpsolve55_pic lpsolve55)
mtbo_find(nlopt nlopt.h nlopt)
mtbo_find(program_options boost/program_options.hpp boost_program_options)
mtbo_find(tbb tbb/task_arena.h tbb)
mtbo_find(xxhash xxhash.h xxhash)
mtbo_find(yaml yaml-cpp/parser.h yaml-cpp)

# Debian ships lp_solve as a static library, which needs these two.
if(MTBO_LP_SOLVE_LIBRARY MATCHES "\\.a$")
  find_library(MTBO_COLAMD_LIBRARY colamd REQUIRED)
  target_link_libraries(mtbo_lp_solve INTERFACE ${MTBO_COLAMD_LIBRARY} ${CMAKE_DL_LIBS})
endif()

find_package(Threads REQUIRED)
if(MTBO_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(MTBO_BINDINGS)
  find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
endif()
