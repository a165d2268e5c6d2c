find_package(Threads REQUIRED)
spanwise_add_tests(threads KERNELS SOURCES threads_test.cpp
  LIBRARIES spanwise::blas Threads::Threads)
target_compile_options(spanwise-threads-tests PRIVATE -O1)
