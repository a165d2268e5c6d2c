set(kernel_sources
  pack.cu plain.cu tables/exact_16_bit.cu tables/f32.cu tables/f64.cu tables/tensor.cu)
add_library(spanwise_native_cuda OBJECT
  cost_model.cpp kernel.cpp planner.cpp steps.cpp ${kernel_sources})
spanwise_library_settings(spanwise_native_cuda)
target_link_libraries(spanwise_native_cuda PUBLIC spanwise_native_gpu)
# The host files are small, and share the cost of their headers.
set_target_properties(spanwise_native_cuda PROPERTIES UNITY_BUILD ON)
set_source_files_properties(${kernel_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

spanwise_cuda_kernel_settings(spanwise_native_cuda)
target_link_libraries(spanwise_core PRIVATE spanwise_native_cuda)
