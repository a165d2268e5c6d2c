set(root "${PROJECT_SOURCE_DIR}")

# The kernels need no AMD software here, and are the same for every target.
if(SPANWISE_TARGET_CPU)
  spanwise_add_tests(hip-model HOST_ONLY
    SOURCES kernels_test.cpp wavefront_model.cpp ../../gpu_model/scheduler.cpp
            "${root}/native/cuda/task.cpp" "${root}/native/hip/f64_mfma_check.cpp"
            "${root}/native/hip/gemm.cpp" "${root}/native/hip/planner.cpp"
    LIBRARIES spanwise_gemm_test_support)
  target_include_directories(spanwise-hip-model-tests BEFORE PRIVATE model)
  target_compile_options(spanwise-hip-model-tests PRIVATE
    -O1 -fno-unroll-loops -ffp-contract=off -Wno-unknown-pragmas -Wno-pass-failed)
  set_target_properties(spanwise-hip-model-tests PROPERTIES UNITY_BUILD ON)
  return()
endif()

set(devices "${root}/src/runtime/devices")
spanwise_add_tests(hip-executor HOST_ONLY
  SOURCES executor_test.cpp fake_runtimes.cpp
          "${devices}/blocking_offload.cpp" "${devices}/hip.cpp" "${devices}/hip_survey.cpp"
  LIBRARIES spanwise_hip_runtime spanwise_openmp -lomptarget)
target_compile_options(spanwise-hip-executor-tests PRIVATE -O0)
set_target_properties(spanwise-hip-executor-tests PROPERTIES UNITY_BUILD ON)
