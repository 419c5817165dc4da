# mtbo::mtbo: all layers as one shared library, behind the public headers. Its users need none of
# the dependencies' headers, and get none of this project's compiler flags.
add_library(mtbo_library SHARED)
add_library(mtbo::mtbo ALIAS mtbo_library)
set_target_properties(mtbo_library PROPERTIES
  OUTPUT_NAME mtbo
  EXPORT_NAME mtbo
  VERSION ${PROJECT_VERSION}
  # A minor release may add a member to a public struct, which changes the binary interface.
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LINKER_LANGUAGE CXX
  LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)

get_property(layers GLOBAL PROPERTY MTBO_LAYERS)
foreach(layer IN LISTS layers)
  target_sources(mtbo_library PRIVATE $<TARGET_OBJECTS:${layer}>)
endforeach()
target_link_libraries(mtbo_library PRIVATE mtbo_cli)
target_link_options(mtbo_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map LINKER:--gc-sections)

get_property(public_folders GLOBAL PROPERTY MTBO_PUBLIC_FOLDERS)
list(TRANSFORM public_folders APPEND /mtbo/*.h OUTPUT_VARIABLE public_patterns)
file(GLOB public_headers CONFIGURE_DEPENDS ${public_patterns})
target_sources(mtbo_library INTERFACE FILE_SET HEADERS BASE_DIRS ${public_folders} FILES ${public_headers})
target_compile_features(mtbo_library INTERFACE cxx_std_20)
if(MTBO_SANITIZE) # A sanitizer's runtime must be loaded by the program.
  target_link_options(mtbo_library INTERFACE -fsanitize=${MTBO_SANITIZE})
endif()
