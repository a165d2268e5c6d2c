# Apart from the kernels, because Clang's GPU pass defines an operator new of its own.
add_library(spanwise_scarce_heap OBJECT scarce_heap.cpp)
spanwise_program_settings(spanwise_scarce_heap)

spanwise_add_tests(failure KERNELS SOURCES fallback_test.cpp injection_test.cpp
  propagation_test.cpp LIBRARIES spanwise_scarce_heap)
target_compile_options(spanwise-failure-tests PRIVATE -O1)
set_target_properties(spanwise-failure-tests PROPERTIES UNITY_BUILD ON)
