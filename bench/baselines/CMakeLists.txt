# The baselines keep their compiler's default contraction.

spanwise_add_bench_part(host SOURCES host.cpp LIBRARIES spanwise_openmp)

find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(SPANWISE_OPENBLAS IMPORTED_TARGET GLOBAL openblas)
endif()
if(SPANWISE_OPENBLAS_FOUND)
  spanwise_add_bench_part(openblas SOURCES openblas.cpp LIBRARIES PkgConfig::SPANWISE_OPENBLAS)
else()
  message(STATUS "No OpenBLAS: spanwise-bench will have no Vendor variant on the host")
endif()

if(NOT SPANWISE_TARGET_CPU)
  spanwise_add_bench_part(omp_target SOURCES omp_target.cpp LIBRARIES spanwise_offload_flags)
endif()

if(SPANWISE_TARGET_NVIDIA AND CMAKE_CUDA_COMPILER)
  # CMake knows nvcc's flag for C++20 only from 3.25.2 on.
  spanwise_add_bench_part(cuda SOURCES cuda.cu LIBRARIES CUDA::cudart_static
    OPTIONS -std=c++20 --extended-lambda --expt-relaxed-constexpr)
  spanwise_add_bench_part(cublas SOURCES cublas.cpp cublas_ternary.cpp
    LIBRARIES CUDA::cublas CUDA::cudart_static)
elseif(SPANWISE_TARGET_NVIDIA)
  message(STATUS "No nvcc: spanwise-bench will have no Base_CUDA variant and no cuBLAS")
endif()

if(SPANWISE_TARGET_AMD)
  find_path(SPANWISE_ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp HINTS "${SPANWISE_HIP_INCLUDE_DIR}")
  if(SPANWISE_ROCPRIM_INCLUDE_DIR)
    spanwise_add_bench_part(hip SOURCES hip.cpp LIBRARIES spanwise_hip_runtime
      OPTIONS ${SPANWISE_HIP_FLAGS})
    target_include_directories(spanwise_bench_hip SYSTEM PRIVATE "${SPANWISE_ROCPRIM_INCLUDE_DIR}")
  else()
    message(STATUS "No rocPRIM: spanwise-bench will have no Base_HIP variant")
  endif()
  find_path(SPANWISE_ROCBLAS_INCLUDE_DIR rocblas/rocblas.h HINTS "${SPANWISE_HIP_INCLUDE_DIR}")
  find_library(SPANWISE_ROCBLAS_LIBRARY rocblas HINTS ${spanwise_rocm_roots} PATH_SUFFIXES lib)
  if(SPANWISE_ROCBLAS_INCLUDE_DIR AND SPANWISE_ROCBLAS_LIBRARY)
    spanwise_add_bench_part(rocblas SOURCES rocblas.cpp
      LIBRARIES spanwise_hip_runtime "${SPANWISE_ROCBLAS_LIBRARY}")
    target_include_directories(spanwise_bench_rocblas SYSTEM PRIVATE "${SPANWISE_ROCBLAS_INCLUDE_DIR}")
  else()
    message(STATUS "No rocBLAS: spanwise-bench will have no Vendor variant on the GPU")
  endif()
endif()
