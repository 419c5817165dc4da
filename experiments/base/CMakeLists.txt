mtbo_add_folder(mtbo_base mtbo_engine mtbo_fmt mtbo_json)
target_link_libraries(mtbo_base PRIVATE mtbo_boost mtbo_xxhash mtbo_yaml Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(mtbo_base PRIVATE
  MTBO_VERSION="${PROJECT_VERSION}"
  "MTBO_BUILD=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}, ${CMAKE_SYSTEM_PROCESSOR}$<$<BOOL:${MTBO_NATIVE}>: native>\"")
