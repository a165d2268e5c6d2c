spanwise_add_tests(failure KERNELS SOURCES fallback_test.cpp injection_test.cpp scarce_heap.cpp)
target_compile_options(spanwise-failure-tests PRIVATE -O1)
set_target_properties(spanwise-failure-tests PROPERTIES UNITY_BUILD ON)
