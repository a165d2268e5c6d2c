find_path(SPANWISE_MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_library(SPANWISE_MPFR_LIBRARY mpfr REQUIRED)

spanwise_add_tests(particles KERNELS
  SOURCES append_test.cpp math_test.cpp random_test.cpp sort_test.cpp
  LIBRARIES "${SPANWISE_MPFR_LIBRARY}")
target_include_directories(spanwise-particles-tests SYSTEM PRIVATE "${SPANWISE_MPFR_INCLUDE_DIR}")
# Clang 19 warns about the insides of libstdc++ 12's std::stable_sort.
target_compile_options(spanwise-particles-tests PRIVATE -Wno-deprecated-declarations)
set_target_properties(spanwise-particles-tests PROPERTIES UNITY_BUILD ON)
