mtbo_add_folder(mtbo_bench mtbo_base mtbo_scenarios)

set(profile ${PROJECT_SOURCE_DIR}/configs/profiles/kuairand.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${profile})
file(READ ${profile} profile_text)
configure_file(shipped_profile.cpp.in shipped_profile.cpp @ONLY)
target_sources(mtbo_bench PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/shipped_profile.cpp)
