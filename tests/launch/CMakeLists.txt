spanwise_add_tests(launch KERNELS SOURCES
  arguments_test.cpp fuse_test.cpp launch_test.cpp members_test.cpp overwrite_test.cpp
  recording_test.cpp replay_test.cpp split_test.cpp surprises_test.cpp team_test.cpp)

find_package(Eigen3 NO_MODULE QUIET)
if(Eigen3_FOUND)
  target_link_libraries(spanwise-launch-tests PRIVATE Eigen3::Eigen)
endif()
