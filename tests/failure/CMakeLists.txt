spanwise_add_tests(failure KERNELS SOURCES fallback_test.cpp injection_test.cpp scarce_heap.cpp)
target_compile_options(spanwise-failure-tests PRIVATE -O1)
set_target_properties(spanwise-failure-tests PROPERTIES UNITY_BUILD ON)
# Inlined into the tests, its operator delete looks to GCC like a mismatched free.
set_source_files_properties(scarce_heap.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
