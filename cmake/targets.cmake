add_library(mtbo_options INTERFACE)
target_compile_features(mtbo_options INTERFACE cxx_std_20)
target_include_directories(mtbo_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(mtbo_options INTERFACE EIGEN_DONT_PARALLELIZE EIGEN_MAX_ALIGN_BYTES=64)
target_compile_options(mtbo_options INTERFACE
  -Wall -Wextra -Wshadow
  # Neither changes a result; both let loops with selects and square roots vectorize.
  -fno-math-errno -fno-trapping-math
  # Without a build type, as in a parent project that sets none, CMake would not optimize at all.
  "$<$<CONFIG:>:-O3;-DNDEBUG>"
  $<$<BOOL:${MTBO_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # g++ 12 raises these falsely, in its own AVX-512 and string headers.
  target_compile_options(mtbo_options INTERFACE -Wno-maybe-uninitialized -Wno-restrict)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
    # False too: for a reference from a call with any temporary argument, and in Eigen's Cholesky.
    target_compile_options(mtbo_options INTERFACE -Wno-dangling-reference -Wno-aggressive-loop-optimizations)
  endif()
elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Clang 19 raises this inside the std::stable_sort of libstdc++ 12.
  target_compile_options(mtbo_options INTERFACE -Wno-deprecated-declarations)
endif()
if(MTBO_NATIVE)
  target_compile_options(mtbo_options INTERFACE -march=native)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(mtbo_options INTERFACE -mprefer-vector-width=512)
  endif()
endif()
if(MTBO_SANITIZE)
  target_compile_options(mtbo_options INTERFACE -fsanitize=${MTBO_SANITIZE} -fno-sanitize-recover=all)
  target_link_options(mtbo_options INTERFACE -fsanitize=${MTBO_SANITIZE})
endif()

set(mtbo_lane_counts 2)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND mtbo_lane_counts 4 8)
endif()

# Sets `result` to one generated file for each width of vector, which includes all the given sources.
function(mtbo_at_each_width result)
  list(TRANSFORM ARGN REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
  list(JOIN includes "" includes)
  foreach(lanes IN LISTS mtbo_lane_counts)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/lanes${lanes}.cpp)
    file(CONFIGURE OUTPUT ${file} CONTENT "#define MTBO_LANES ${lanes}\n${includes}")
    set_source_files_properties(${file} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    list(APPEND files ${file})
  endforeach()
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# One layer of the program: every source below the current folder, but for main.cpp.
function(mtbo_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  set(wide ${sources})
  list(FILTER wide INCLUDE REGEX "/simd/[^/]*$")
  if(wide)
    list(REMOVE_ITEM sources ${wide})
    mtbo_at_each_width(wide ${wide})
  endif()
  add_library(${name} STATIC ${sources} ${wide})
  # Most of a file's time would go into the headers and templates that it shares with the others.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32)
  # exports.map decides what the library shows, whatever visibility a parent project prefers.
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON CXX_EXTENSIONS OFF CXX_VISIBILITY_PRESET default)
  target_compile_options(${name} PRIVATE -fno-semantic-interposition)
  target_link_libraries(${name} PUBLIC mtbo_options)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(${name} PUBLIC include)
    set_property(GLOBAL APPEND PROPERTY MTBO_PUBLIC_FOLDERS ${CMAKE_CURRENT_SOURCE_DIR}/include)
  endif()
  set_property(GLOBAL APPEND PROPERTY MTBO_LAYERS ${name})
endfunction()
