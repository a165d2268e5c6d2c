# libspanwise_ternary, with its kernels from offload/ternary and native/ternary.
add_library(spanwise_ternary SHARED
  attention.cpp bitnet_rs.cpp c_interface.cpp call.cpp importers.cpp linear.cpp rows.cpp weights.cpp)
add_library(spanwise::ternary ALIAS spanwise_ternary)
spanwise_library_settings(spanwise_ternary)
target_link_libraries(spanwise_ternary PUBLIC spanwise_core)
# libomptarget keeps the addresses of its kernels.
target_link_options(spanwise_ternary PRIVATE LINKER:-z,nodelete)
# The files are small, and share the cost of their headers.
set_target_properties(spanwise_ternary PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# An object library of the component, from files in a folder of the project.
function(spanwise_add_ternary_part name folder)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/${folder}/" OUTPUT_VARIABLE sources)
  add_library(spanwise_ternary_${name} OBJECT ${sources})
  spanwise_library_settings(spanwise_ternary_${name})
  target_link_libraries(spanwise_ternary PRIVATE $<BUILD_INTERFACE:spanwise_ternary_${name}>)
endfunction()

spanwise_add_ternary_part(portable offload/ternary attention.cpp bitnet_rs.cpp linear.cpp rows.cpp)
target_link_libraries(spanwise_ternary_portable PRIVATE spanwise_kernel_flags)
set_target_properties(spanwise_ternary_portable PROPERTIES UNITY_BUILD ON)

if(NOT SPANWISE_NATIVE)
  return()
endif()

set(instruction_sets generic.cpp)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  list(APPEND instruction_sets avx2.cpp avx512.cpp)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  list(APPEND instruction_sets neon.cpp)
endif()
spanwise_add_ternary_part(cpu native/ternary/cpu ${instruction_sets})
target_sources(spanwise_ternary PRIVATE native_cpu.cpp)

if(SPANWISE_TARGET_NVIDIA)
  spanwise_add_ternary_part(gpu native ternary/gpu/linear.cu blas/cuda/tensor_map.cpp)
  spanwise_cuda_kernel_settings(spanwise_ternary_gpu)
  target_link_libraries(spanwise_ternary_gpu PUBLIC CUDA::cudart_static)
elseif(SPANWISE_TARGET_AMD)
  spanwise_add_ternary_part(gpu native/ternary/gpu linear.cu)
  set_source_files_properties("${PROJECT_SOURCE_DIR}/native/ternary/gpu/linear.cu"
                              PROPERTIES LANGUAGE CXX)
  target_compile_options(spanwise_ternary_gpu PRIVATE ${SPANWISE_HIP_FLAGS})
  target_link_libraries(spanwise_ternary_gpu PUBLIC spanwise_hip_runtime)
endif()
if(TARGET spanwise_ternary_gpu)
  target_sources(spanwise_ternary PRIVATE native_gpu.cpp "${PROJECT_SOURCE_DIR}/native/ternary/gpu/plan.cpp")
endif()
