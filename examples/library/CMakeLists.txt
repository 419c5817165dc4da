cmake_minimum_required(VERSION 3.25)
project(in_memory LANGUAGES CXX)

find_package(mtbo 1.1 REQUIRED)
add_executable(in_memory main.cpp)
target_link_libraries(in_memory PRIVATE mtbo::mtbo)
