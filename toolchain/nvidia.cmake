# Finds a CUDA toolkit whose ptxas writes cubins that this LLVM's libomptarget can load. It need not
# be the one that has nvcc and cuBLAS.

if(NOT SPANWISE_ARCH)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE spanwise_capabilities ERROR_QUIET)
  string(REGEX MATCHALL "(^|\n)[0-9]+\\.[0-9]" SPANWISE_ARCH "${spanwise_capabilities}")
  list(TRANSFORM SPANWISE_ARCH REPLACE "\n?([0-9]+)\\.([0-9])" "sm_\\1\\2")
  list(REMOVE_DUPLICATES SPANWISE_ARCH)
  if(NOT SPANWISE_ARCH)
    set(SPANWISE_ARCH sm_90)
  endif()
endif()
foreach(arch IN LISTS SPANWISE_ARCH)
  if(NOT arch MATCHES "^sm_[0-9]+$")
    message(FATAL_ERROR "SPANWISE_ARCH has '${arch}'; NVIDIA architectures look like sm_90.")
  endif()
endforeach()

function(spanwise_cuda_major toolkit result)
  execute_process(COMMAND "${toolkit}/bin/ptxas" --version OUTPUT_VARIABLE text ERROR_QUIET)
  string(REGEX MATCH "release ([0-9]+)" _ "${text}")
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# LLVM 20 and older see no device at all, and say nothing, if CUDA 13 made the cubin
# (llvm/llvm-project#159088).
function(spanwise_suits_llvm result toolkit)
  spanwise_cuda_major("${toolkit}" major)
  if(NOT major OR major LESS 12
     OR (major GREATER 12 AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 21))
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

set(spanwise_cuda_candidates $ENV{CUDA_HOME} $ENV{CUDA_PATH})
find_program(spanwise_ptxas ptxas NO_CACHE)
if(spanwise_ptxas)
  file(REAL_PATH "${spanwise_ptxas}" spanwise_ptxas)
  cmake_path(GET spanwise_ptxas PARENT_PATH spanwise_ptxas)
  cmake_path(GET spanwise_ptxas PARENT_PATH spanwise_ptxas)
  list(PREPEND spanwise_cuda_candidates "${spanwise_ptxas}")
endif()
file(GLOB spanwise_cuda_installs /usr/local/cuda /usr/local/cuda-12*
     "$ENV{XDG_CACHE_HOME}/spanwise/cuda-12" "$ENV{HOME}/.cache/spanwise/cuda-12")
find_path(SPANWISE_OFFLOAD_CUDA bin/ptxas
  PATHS ${spanwise_built_with_cuda} ${spanwise_cuda_candidates} ${spanwise_cuda_installs}
  NO_DEFAULT_PATH VALIDATOR spanwise_suits_llvm
  DOC "The CUDA toolkit that Clang assembles kernels with")

set(spanwise_cuda_suits TRUE)
spanwise_suits_llvm(spanwise_cuda_suits "${SPANWISE_OFFLOAD_CUDA}")
if(NOT spanwise_cuda_suits)
  string(CONCAT spanwise_toolchain_problem
    "Wrong or missing ptxas: ${spanwise_compiler} needs CUDA 12's, and SPANWISE_OFFLOAD_CUDA is "
    "'${SPANWISE_OFFLOAD_CUDA}'. Set it to a CUDA 12 toolkit; spanwise's docs/guide/building.md "
    "tells how to fetch one without root. nvcc may still be a later one.")
  return()
endif()

set(spanwise_offload_compile "--cuda-path=${SPANWISE_OFFLOAD_CUDA}" -Wno-unknown-cuda-version)
# Clang's std::sqrt(float) is approximate on NVIDIA (llvm/llvm-project#131749).
list(APPEND spanwise_kernel_compile -D__nv_sqrtf=__nv_fsqrt_rn)
