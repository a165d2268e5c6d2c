set(kernel_sources
  pack.cu plain.cu tables/exact_16_bit.cu tables/f32.cu tables/f64.cu tables/tensor.cu)
add_library(spanwise_native_cuda OBJECT
  cost_model.cpp kernel.cpp planner.cpp steps.cpp task.cpp tensor_map.cpp ${kernel_sources})
spanwise_library_settings(spanwise_native_cuda)
target_link_libraries(spanwise_native_cuda PUBLIC CUDA::cudart_static)
# The host files are small, and share the cost of their headers.
set_target_properties(spanwise_native_cuda PROPERTIES UNITY_BUILD ON)
set_source_files_properties(${kernel_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# For a target that instantiates the kernels.
function(spanwise_cuda_kernel_settings target)
  # The planner relies on two things: sm_90 has its own instructions (90a), and there is no PTX
  # from which a newer GPU would compile an older one's traps.
  list(TRANSFORM SPANWISE_ARCH REPLACE "^sm_([0-9]+)a?$" "\\1-real" OUTPUT_VARIABLE architectures)
  list(TRANSFORM architectures REPLACE "^90-" "90a-")
  set_target_properties(${target} PROPERTIES
    CUDA_ARCHITECTURES "${architectures}" CUDA_VISIBILITY_PRESET hidden)
  # CMake knows nvcc's flag for C++20 only from 3.25.2 on.
  if(cuda_std_20 IN_LIST CMAKE_CUDA_COMPILE_FEATURES)
    target_compile_features(${target} PRIVATE cuda_std_20)
  else()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>")
  endif()
  # These come after a consumer's CMAKE_CUDA_FLAGS, which must not change the results.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-ftz=false;--expt-relaxed-constexpr>")
endfunction()

spanwise_cuda_kernel_settings(spanwise_native_cuda)
target_link_libraries(spanwise_core PRIVATE spanwise_native_cuda)
