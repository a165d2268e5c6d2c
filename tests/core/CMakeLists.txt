spanwise_add_tests(core KERNELS SOURCES
  add_into_test.cpp arguments_test.cpp bins_test.cpp fuse_test.cpp launch_test.cpp members_test.cpp
  recording_test.cpp reduce_test.cpp scan_test.cpp split_test.cpp team_test.cpp)

find_package(Eigen3 NO_MODULE QUIET)
if(Eigen3_FOUND)
  target_link_libraries(spanwise-core-tests PRIVATE Eigen3::Eigen)
endif()
