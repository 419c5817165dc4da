mtbo_add_layer(mtbo_recsys)
target_link_libraries(mtbo_recsys PUBLIC mtbo_engine PRIVATE mtbo_eigen)
# The loops' annotations without the runtime, which would pin the process under OMP_PROC_BIND.
target_compile_options(mtbo_recsys PRIVATE -fopenmp-simd)
