add_executable(mtbo_benchmarks main.cpp model_benchmarks.cpp product_rate.cpp rho_coverage.cpp run_benchmarks.cpp world_benchmarks.cpp)
target_link_libraries(mtbo_benchmarks PRIVATE mtbo_bench mtbo_recsys mtbo_eigen mtbo_fmt)
