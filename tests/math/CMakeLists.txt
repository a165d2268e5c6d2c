find_path(SPANWISE_MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_library(SPANWISE_MPFR_LIBRARY mpfr REQUIRED)

spanwise_add_tests(math KERNELS SOURCES math_test.cpp random_test.cpp
  LIBRARIES "${SPANWISE_MPFR_LIBRARY}")
target_include_directories(spanwise-math-tests SYSTEM PRIVATE "${SPANWISE_MPFR_INCLUDE_DIR}")
set_target_properties(spanwise-math-tests PROPERTIES UNITY_BUILD ON)
