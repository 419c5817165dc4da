add_executable(mtbo_benchmarks main.cpp model_benchmarks.cpp product_rate.cpp run_benchmarks.cpp world_benchmarks.cpp)
target_link_libraries(mtbo_benchmarks PRIVATE mtbo_scenarios mtbo_recsys Eigen3::Eigen fmt::fmt)
