add_library(spanwise_native_hip OBJECT f64_mfma_check.cpp gemm.cpp planner.cpp)
spanwise_library_settings(spanwise_native_hip)
target_link_libraries(spanwise_native_hip PUBLIC spanwise_native_gpu)
set_target_properties(spanwise_native_hip PROPERTIES UNITY_BUILD ON)
# Unoptimised, as in a Debug build, these kernels would keep their sums in private memory.
set_source_files_properties(gemm.cpp PROPERTIES
  COMPILE_OPTIONS "${SPANWISE_HIP_FLAGS};-O3;-fno-gpu-flush-denormals-to-zero")
target_link_libraries(spanwise_core PRIVATE spanwise_native_hip)
