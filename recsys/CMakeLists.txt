mtbo_add_layer(mtbo_recsys)
target_link_libraries(mtbo_recsys PUBLIC mtbo_engine PRIVATE Eigen3::Eigen OpenMP::OpenMP_CXX)
