# A project of its own, with one method and one scenario more than mtbo. Copy it to start yours.
cmake_minimum_required(VERSION 3.25)
project(extension LANGUAGES CXX)

set(MTBO_GIT_URL "" CACHE STRING "Fetch and build mtbo from this repository; empty uses an installed mtbo")
set(MTBO_GIT_TAG main CACHE STRING "The branch, tag or commit to fetch")

if(MTBO_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(mtbo GIT_REPOSITORY ${MTBO_GIT_URL} GIT_TAG ${MTBO_GIT_TAG})
  FetchContent_MakeAvailable(mtbo)
else()
  find_package(mtbo 1.0 REQUIRED)
endif()

add_executable(extension main.cpp hill.cpp optimist.cpp)
target_link_libraries(extension PRIVATE mtbo::mtbo)
