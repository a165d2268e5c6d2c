spanwise_add_tests(core KERNELS SOURCES launch_test.cpp team_test.cpp)
