mtbo_add_layer(mtbo_engine)
target_include_directories(mtbo_engine SYSTEM PRIVATE ${MTBO_NLOPT_INCLUDE})
target_link_libraries(mtbo_engine PRIVATE Boost::headers Eigen3::Eigen TBB::tbb ${MTBO_NLOPT_LIBRARY})
