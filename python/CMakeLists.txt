# The package `mtbo`, laid out under python/ of the build folder so that it imports from there.
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
Python_add_library(mtbo_python MODULE WITH_SOABI ${sources})
target_link_libraries(mtbo_python PRIVATE mtbo_embedding mtbo_cli pybind11::headers)
target_compile_options(mtbo_python PRIVATE -O1)
# Another package's copy of Eigen or pybind11 must never replace this one's.
target_link_options(mtbo_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/mtbo)
set_target_properties(mtbo_python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${package}
  CXX_VISIBILITY_PRESET hidden
  UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0
  # From site-packages to the libraries of a conda environment.
  INSTALL_RPATH $ORIGIN/../../..
  INSTALL_RPATH_USE_LINK_PATH ON)

file(MAKE_DIRECTORY ${package})
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/mtbo CONFIGURE_DEPENDS mtbo/*.py mtbo/*.pyi mtbo/py.typed)
foreach(module IN LISTS modules)
  configure_file(mtbo/${module} ${package}/${module} COPYONLY)
endforeach()

if(SKBUILD)
  install(TARGETS mtbo_python DESTINATION mtbo)
endif()
