# Finds ROCm's device libraries, from ROCm or from Debian.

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
  HINTS ${spanwise_built_with_rocm_device_libs} ${spanwise_rocm_roots}
  PATHS "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}"
  PATH_SUFFIXES amdgcn/bitcode lib/amdgcn/bitcode DOC "The folder with ROCm's device libraries")
if(NOT SPANWISE_ROCM_DEVICE_LIBS)
  string(CONCAT spanwise_toolchain_problem "Kernels for amd need ROCm's device libraries. Set "
    "ROCM_PATH, or on Debian install rocm-device-libs.")
  return()
endif()
foreach(arch IN LISTS SPANWISE_ARCH)
  string(REPLACE gfx "" isa "${arch}")
  if(NOT EXISTS "${SPANWISE_ROCM_DEVICE_LIBS}/oclc_isa_version_${isa}.bc")
    string(CONCAT spanwise_toolchain_problem "SPANWISE_ARCH has '${arch}', which the device "
      "libraries in ${SPANWISE_ROCM_DEVICE_LIBS} do not know.")
    return()
  endif()
endforeach()

set(spanwise_offload_compile "--rocm-device-lib-path=${SPANWISE_ROCM_DEVICE_LIBS}")
