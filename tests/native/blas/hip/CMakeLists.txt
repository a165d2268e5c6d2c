# The kernels need no AMD software here, and are the same for every target.
set(native "${PROJECT_SOURCE_DIR}/native")
spanwise_add_tests(hip-model HOST_ONLY
  SOURCES kernels_test.cpp wavefront_model.cpp ../../../gpu_model/scheduler.cpp
          "${native}/gpu/gemm_task.cpp" "${native}/blas/hip/f64_mfma_check.cpp"
          "${native}/blas/hip/gemm.cpp" "${native}/blas/hip/planner.cpp"
  LIBRARIES spanwise_gemm_test_support)
target_include_directories(spanwise-hip-model-tests BEFORE PRIVATE model)
target_compile_options(spanwise-hip-model-tests PRIVATE
  -O1 -fno-unroll-loops -ffp-contract=off -Wno-unknown-pragmas -Wno-pass-failed)
set_target_properties(spanwise-hip-model-tests PROPERTIES UNITY_BUILD ON)
