spanwise_add_tests(core KERNELS SOURCES
  add_into_test.cpp arguments_test.cpp launch_test.cpp reduce_test.cpp scan_test.cpp split_test.cpp team_test.cpp)
