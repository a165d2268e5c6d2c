# Finds HIP, from ROCm or from Debian.

find_path(SPANWISE_HIP_INCLUDE_DIR hip/hip_runtime_api.h
  HINTS ${spanwise_rocm_roots} PATH_SUFFIXES include)
find_library(SPANWISE_HIP_LIBRARY amdhip64 HINTS ${spanwise_rocm_roots} PATH_SUFFIXES lib)
if(NOT SPANWISE_HIP_INCLUDE_DIR OR NOT SPANWISE_HIP_LIBRARY)
  message(FATAL_ERROR
    "The amd target needs HIP. Set ROCM_PATH, or on Debian install libamdhip64-dev.")
endif()

add_library(spanwise_hip_runtime INTERFACE)
target_compile_definitions(spanwise_hip_runtime INTERFACE __HIP_PLATFORM_AMD__)
target_include_directories(spanwise_hip_runtime SYSTEM INTERFACE "${SPANWISE_HIP_INCLUDE_DIR}")
target_link_libraries(spanwise_hip_runtime INTERFACE "${SPANWISE_HIP_LIBRARY}")

file(GLOB spanwise_gpu_libc
  "${spanwise_llvm_libdir}/libcgpu-amdgpu.a" "${spanwise_llvm_dir}/lib/amdgcn-amd-amdhsa/libc.a")
if(NOT spanwise_gpu_libc)
  target_compile_definitions(spanwise_anchor PRIVATE SPANWISE_LACKS_GPU_LIBC)
endif()

# For HIP sources, in an object library that has no OpenMP flag.
cmake_path(GET SPANWISE_HIP_INCLUDE_DIR PARENT_PATH spanwise_rocm_dir)
list(TRANSFORM SPANWISE_ARCH PREPEND --offload-arch= OUTPUT_VARIABLE SPANWISE_HIP_FLAGS)
list(PREPEND SPANWISE_HIP_FLAGS -xhip "--rocm-path=${spanwise_rocm_dir}"
     "--rocm-device-lib-path=${SPANWISE_ROCM_DEVICE_LIBS}")
