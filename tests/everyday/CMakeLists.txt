spanwise_add_tests(everyday KERNELS SOURCES
  groups_test.cpp many_arrays_test.cpp packets_test.cpp sweep_test.cpp)
set_target_properties(spanwise-everyday-tests PROPERTIES UNITY_BUILD ON)
