find_package(Threads REQUIRED)
spanwise_add_tests(interfaces
  SOURCES blas_test.cpp c_test.cpp sgemm_bi_test.cpp
  LIBRARIES spanwise_gemm_test_support spanwise::blas spanwise::sgemm_bi spanwise_openmp
            Threads::Threads)
target_compile_options(spanwise-interfaces-tests PRIVATE -O0)
if(NOT SPANWISE_TARGET_CPU)
  set_tests_properties(interfaces.accelerator PROPERTIES ENVIRONMENT SPANWISE_BLAS_DEVICE=gpu)
endif()

spanwise_add_tests(blas-threads HOST_ONLY SOURCES blas_threads_test.cpp
  LIBRARIES spanwise_blas_threads spanwise_native_cpu)
target_compile_options(spanwise-blas-threads-tests PRIVATE -O0)

if(SPANWISE_SANITIZER)
  # The library declares CBLAS's enumerations as types of its own, and callers pass `int`.
  target_compile_options(spanwise-interfaces-tests PRIVATE "SHELL:-Xarch_host -fno-sanitize=function")
  spanwise_skip_test(interfaces.blas_host "other compilers cannot link to a sanitized library")
else()
  add_test(NAME interfaces.blas_host COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/blas_host_test.sh"
    $<TARGET_FILE:spanwise_blas> ${SPANWISE_TARGET} "${CMAKE_C_COMPILER}" "${CMAKE_CXX_COMPILER}")
  set_tests_properties(interfaces.blas_host PROPERTIES SKIP_RETURN_CODE 77 LABELS needs-compiler)
endif()

if(SPANWISE_TARGET_CPU AND NOT SPANWISE_SANITIZER)  # No preset changes the routines.
  add_subdirectory(blas)
endif()

if(SPANWISE_TERNARY)
  set(ternary $<TARGET_FILE:spanwise_ternary>)
endif()
add_test(NAME interfaces.exports
  COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports_test.sh" "${CMAKE_CURRENT_SOURCE_DIR}/exports.txt"
          $<TARGET_FILE:spanwise_core> $<TARGET_FILE:spanwise_sgemm_bi> ${ternary})

if(SPANWISE_SANITIZER)
  spanwise_skip_test(interfaces.numpy "Python cannot preload a sanitized library")
else()
  add_test(NAME interfaces.numpy
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/numpy_test.sh" $<TARGET_FILE:spanwise_blas>)
  set_tests_properties(interfaces.numpy PROPERTIES SKIP_RETURN_CODE 77)
endif()

if(SPANWISE_TARGET_NVIDIA OR SPANWISE_TARGET_AMD)
  add_executable(spanwise-blas-fallback-tests blas_fallback_test.c)
  spanwise_program_settings(spanwise-blas-fallback-tests)
  target_link_libraries(spanwise-blas-fallback-tests PRIVATE spanwise::blas spanwise::core)
  add_test(NAME interfaces.blas_fallback COMMAND spanwise-blas-fallback-tests)
  set_tests_properties(interfaces.blas_fallback PROPERTIES
    ENVIRONMENT SPANWISE_FAKE_FAILURE=no_gpu)
endif()

if(TARGET spanwise::fortran)
  add_executable(spanwise-fortran-tests fortran_test.f90)
  target_link_libraries(spanwise-fortran-tests PRIVATE spanwise::fortran)
  add_test(NAME interfaces.fortran COMMAND spanwise-fortran-tests)
else()
  spanwise_skip_test(interfaces.fortran "this build has no Fortran compiler")
endif()

if(TARGET CUDA::cudart_static)
  add_executable(spanwise-graph-tests graph_test.c)
  spanwise_program_settings(spanwise-graph-tests)
  target_link_libraries(spanwise-graph-tests PRIVATE spanwise::sgemm_bi CUDA::cudart_static)
  add_test(NAME interfaces.graph COMMAND spanwise-graph-tests)
  set_tests_properties(interfaces.graph PROPERTIES SKIP_RETURN_CODE 77)
endif()
