spanwise_add_tests(checked KERNELS SOURCES checks_test.cpp)
target_compile_definitions(spanwise-checked-tests PRIVATE SPANWISE_CHECKED=1)
