# A folder of experiments/, with the layers that it may use.
function(mtbo_add_folder name)
  mtbo_add_layer(${name})
  target_link_libraries(${name} PUBLIC ${ARGN})
  # These layers do no heavy arithmetic. They compile in a quarter of the time so.
  target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  if(MTBO_SANITIZE)
    target_compile_options(${name} PRIVATE -O0)
  endif()
endfunction()

foreach(folder IN ITEMS base bench store plot data advisor study cli)
  add_subdirectory(${folder})
endforeach()
if(MTBO_BINDINGS)
  add_subdirectory(embedding)
endif()
