# Finds HIP and the device libraries, from ROCm or from Debian.

if(NOT SPANWISE_ARCH)
  execute_process(COMMAND "${spanwise_llvm_dir}/bin/amdgpu-arch"
                  OUTPUT_VARIABLE spanwise_gpus ERROR_QUIET)
  string(REGEX MATCHALL "gfx[0-9a-f]+" SPANWISE_ARCH "${spanwise_gpus}")
  list(REMOVE_DUPLICATES SPANWISE_ARCH)
  if(NOT SPANWISE_ARCH)
    set(SPANWISE_ARCH gfx90a)
  endif()
endif()

set(spanwise_rocm_roots $ENV{ROCM_PATH} /opt/rocm)
find_path(SPANWISE_ROCM_DEVICE_LIBS ocml.bc
  HINTS ${spanwise_rocm_roots} PATHS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}"
  PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode DOC "The folder with ROCm's device libraries")
find_path(SPANWISE_HIP_INCLUDE_DIR hip/hip_runtime_api.h
  HINTS ${spanwise_rocm_roots} PATH_SUFFIXES include)
find_library(SPANWISE_HIP_LIBRARY amdhip64 HINTS ${spanwise_rocm_roots} PATH_SUFFIXES lib)
if(NOT SPANWISE_ROCM_DEVICE_LIBS OR NOT SPANWISE_HIP_INCLUDE_DIR OR NOT SPANWISE_HIP_LIBRARY)
  message(FATAL_ERROR
    "The amd target needs HIP and ROCm's device libraries. Set ROCM_PATH, or on Debian install "
    "libamdhip64-dev and rocm-device-libs.")
endif()
foreach(arch IN LISTS SPANWISE_ARCH)
  string(REPLACE gfx "" isa "${arch}")
  if(NOT EXISTS "${SPANWISE_ROCM_DEVICE_LIBS}/oclc_isa_version_${isa}.bc")
    message(FATAL_ERROR "SPANWISE_ARCH has '${arch}', which the device libraries in "
                        "${SPANWISE_ROCM_DEVICE_LIBS} do not know.")
  endif()
endforeach()

spanwise_add_flags(spanwise_offload_flags BOTH "--rocm-device-lib-path=${SPANWISE_ROCM_DEVICE_LIBS}")

add_library(spanwise_hip_runtime INTERFACE)
target_compile_definitions(spanwise_hip_runtime INTERFACE __HIP_PLATFORM_AMD__)
target_include_directories(spanwise_hip_runtime SYSTEM INTERFACE "${SPANWISE_HIP_INCLUDE_DIR}")
target_link_libraries(spanwise_hip_runtime INTERFACE "${SPANWISE_HIP_LIBRARY}")

# For HIP sources, in an object library that has no OpenMP flag.
cmake_path(GET SPANWISE_HIP_INCLUDE_DIR PARENT_PATH spanwise_rocm_dir)
list(TRANSFORM SPANWISE_ARCH PREPEND --offload-arch= OUTPUT_VARIABLE SPANWISE_HIP_FLAGS)
list(PREPEND SPANWISE_HIP_FLAGS -xhip "--rocm-path=${spanwise_rocm_dir}"
     "--rocm-device-lib-path=${SPANWISE_ROCM_DEVICE_LIBS}")
