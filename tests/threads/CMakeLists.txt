find_package(Threads REQUIRED)
spanwise_add_tests(threads KERNELS SOURCES threads_test.cpp
  LIBRARIES spanwise::blas Threads::Threads)
target_compile_options(spanwise-threads-tests PRIVATE -O1)

if(SPANWISE_SANITIZER STREQUAL "tsan")
  # Archer tells TSan of OpenMP's barriers, without which each parallel region looks like a race.
  find_library(SPANWISE_ARCHER_LIBRARY archer HINTS "${spanwise_llvm_libdir}" REQUIRED)
  set_tests_properties(threads.cpu threads.accelerator PROPERTIES ENVIRONMENT
    "OMP_TOOL_LIBRARIES=${SPANWISE_ARCHER_LIBRARY};TSAN_OPTIONS=ignore_noninstrumented_modules=1")
endif()
