mtbo_add_layer(mtbo_scenarios)
target_link_libraries(mtbo_scenarios PUBLIC mtbo_engine PRIVATE mtbo_recsys Boost::headers fmt::fmt)
