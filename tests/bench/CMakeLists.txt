spanwise_add_tests(bench
  SOURCES command_line_test.cpp harness.cpp kernels_test.cpp reports_test.cpp self_test_test.cpp
          verification_test.cpp
  LIBRARIES spanwise_bench spanwise_openmp)
spanwise_bench_unity(spanwise-bench-tests)
target_compile_options(spanwise-bench-tests PRIVATE -O0)
