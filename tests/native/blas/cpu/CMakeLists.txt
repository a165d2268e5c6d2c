# No preset changes these kernels, so one preset tests them.
if(NOT SPANWISE_TARGET_CPU)
  return()
endif()

spanwise_add_tests(native-cpu HOST_ONLY SOURCES gemm_test.cpp
  LIBRARIES spanwise_native_cpu spanwise_gemm_test_support)
target_compile_options(spanwise-native-cpu-tests PRIVATE -O0)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_path(SPANWISE_DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED)
  add_test(NAME native-cpu.neon WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/neon_test.sh" "${CMAKE_CXX_COMPILER}"
            "${SPANWISE_DOCTEST_INCLUDE_DIR}")
  set_tests_properties(native-cpu.neon PROPERTIES SKIP_RETURN_CODE 77 LABELS needs-compiler)
endif()
