mtbo_add_folder(mtbo_study mtbo_store mtbo_advisor)

# The shipped configs are compiled in, so that the program needs no path to find them.
file(GLOB configs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/configs/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${configs})
foreach(config IN LISTS configs)
  cmake_path(GET config STEM name)
  file(READ ${config} text)
  string(APPEND shipped_entries "{\"${name}\", R\"yaml(${text})yaml\"},\n")
endforeach()
configure_file(config/shipped_configs.cpp.in shipped_configs.cpp @ONLY)
target_sources(mtbo_study PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shipped_configs.cpp)
