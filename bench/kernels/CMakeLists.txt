# Every kernel's file is compiled once for each set of flags; sections.hpp describes the sections.
file(GLOB kernel_files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" */*.cpp)

# spanwise_add_bench_section(NAME MACROS... [CUDA] [BATCH_SIZE N] [MORE_FILES...] [LIBRARIES...]
#                            [OPTIONS...])
# Each translation unit defines the macros and then includes a batch of the kernels' files: all of
# them, or at most N. Every further batch can be compiled in parallel, but parses the headers again.
function(spanwise_add_bench_section name)
  cmake_parse_arguments(PARSE_ARGV 1 section CUDA BATCH_SIZE "MACROS;MORE_FILES;LIBRARIES;OPTIONS")
  list(APPEND kernel_files ${section_MORE_FILES})
  set(batches 1)
  if(section_BATCH_SIZE)
    list(LENGTH kernel_files count)
    math(EXPR batches "(${count} + ${section_BATCH_SIZE} - 1) / ${section_BATCH_SIZE}")
  endif()
  set(extension cpp)
  if(section_CUDA)
    set(extension cu)
  endif()

  # Dealing the files out in turn spreads a group of heavy kernels over the batches.
  set(batch 0)
  foreach(file IN LISTS kernel_files)
    math(EXPR batch "${batch} % ${batches} + 1")
    string(APPEND includes_${batch} "#include \"${file}\"\n")
  endforeach()
  list(TRANSFORM section_MACROS REPLACE ".+" "#define \\0 1\n")
  string(JOIN "" defines ${section_MACROS})
  set(sources "")
  foreach(batch RANGE 1 ${batches})
    set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_${batch}.${extension}")
    file(CONFIGURE OUTPUT "${source}" CONTENT "${defines}${includes_${batch}}" @ONLY)
    list(APPEND sources "${source}")
  endforeach()
  spanwise_add_bench_part(${name}
    SOURCES ${sources} LIBRARIES ${section_LIBRARIES} OPTIONS ${section_OPTIONS})
  if(SPANWISE_SANITIZER)  # Every kernel's whole output is verified, and this halves their build.
    target_compile_options(spanwise_bench_${name} PRIVATE "SHELL:-Xarch_host -fno-sanitize=all")
  endif()
endfunction()

# Nothing here is timed, and the data must not depend on the processor.
spanwise_add_bench_section(problems MACROS BENCH_PROBLEM
  LIBRARIES spanwise_openmp OPTIONS -Os -ffp-contract=off)

# The self-test's kernels need the same headers and flags.
spanwise_add_bench_section(spanwise MACROS BENCH_SPANWISE BATCH_SIZE 20
  MORE_FILES bench/self_test/kernel_checks.cpp bench/self_test/math_checks.cpp
  LIBRARIES spanwise::spanwise)
if(SPANWISE_SANITIZER)  # It is the emulated device that runs these there.
  target_compile_options(spanwise_bench_spanwise PRIVATE "SHELL:-Xarch_host -O0")
endif()
if(TARGET MPI::MPI_CXX)
  target_link_libraries(spanwise_bench_spanwise PRIVATE spanwise::mpi)
endif()
if(SPANWISE_TERNARY)
  target_compile_definitions(spanwise_bench_spanwise PRIVATE BENCH_HAS_TERNARY=1)
  target_link_libraries(spanwise_bench_spanwise PRIVATE spanwise::ternary)
endif()

# The baselines keep their compiler's default contraction. Clang's time for OpenMP's regions grows
# with the square of their number.
set(host MACROS BENCH_BASELINE BENCH_HOST BATCH_SIZE 25 LIBRARIES spanwise_openmp)
find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(SPANWISE_OPENBLAS IMPORTED_TARGET GLOBAL openblas)
endif()
if(SPANWISE_OPENBLAS_FOUND)
  list(APPEND host MACROS BENCH_OPENBLAS LIBRARIES PkgConfig::SPANWISE_OPENBLAS)
else()
  message(STATUS "No OpenBLAS: spanwise-bench will have no Vendor variant on the host")
endif()
spanwise_add_bench_section(host ${host})

if(spanwise_own_regions_problem)
  message(STATUS "spanwise-bench will have no Base_OMPTarget variant: ${spanwise_own_regions_problem}")
elseif(NOT SPANWISE_TARGET_CPU)
  spanwise_add_bench_section(omp_target MACROS BENCH_BASELINE BENCH_OMP_TARGET
    LIBRARIES spanwise_offload_flags)
endif()

if(SPANWISE_TARGET_NVIDIA AND CMAKE_CUDA_COMPILER)
  # CMake knows nvcc's flag for C++20 only from 3.25.2 on.
  spanwise_add_bench_section(cuda CUDA MACROS BENCH_BASELINE BENCH_GPU BENCH_CUDA
    LIBRARIES CUDA::cudart_static OPTIONS -std=c++20 --extended-lambda --expt-relaxed-constexpr)
  spanwise_add_bench_section(cublas MACROS BENCH_CUBLAS
    LIBRARIES CUDA::cublas CUDA::cusparse CUDA::cudart_static)
elseif(SPANWISE_TARGET_NVIDIA)
  message(STATUS "No nvcc: spanwise-bench will have no Base_CUDA variant and no cuBLAS")
endif()

if(SPANWISE_TARGET_AMD)
  find_path(SPANWISE_ROCPRIM_INCLUDE_DIR rocprim/rocprim.hpp HINTS "${SPANWISE_HIP_INCLUDE_DIR}")
  if(SPANWISE_ROCPRIM_INCLUDE_DIR)
    spanwise_add_bench_section(hip MACROS BENCH_BASELINE BENCH_GPU BENCH_HIP
      LIBRARIES spanwise_hip_runtime OPTIONS ${SPANWISE_HIP_FLAGS})
    target_include_directories(spanwise_bench_hip SYSTEM PRIVATE "${SPANWISE_ROCPRIM_INCLUDE_DIR}")
  else()
    message(STATUS "No rocPRIM: spanwise-bench will have no Base_HIP variant")
  endif()
  find_path(SPANWISE_ROCBLAS_INCLUDE_DIR rocblas/rocblas.h HINTS "${SPANWISE_HIP_INCLUDE_DIR}")
  find_library(SPANWISE_ROCBLAS_LIBRARY rocblas HINTS ${spanwise_rocm_roots} PATH_SUFFIXES lib)
  if(SPANWISE_ROCBLAS_INCLUDE_DIR AND SPANWISE_ROCBLAS_LIBRARY)
    spanwise_add_bench_section(rocblas MACROS BENCH_ROCBLAS
      LIBRARIES spanwise_hip_runtime "${SPANWISE_ROCBLAS_LIBRARY}")
    target_include_directories(spanwise_bench_rocblas SYSTEM PRIVATE "${SPANWISE_ROCBLAS_INCLUDE_DIR}")
  else()
    message(STATUS "No rocBLAS: spanwise-bench will have no Vendor variant on the GPU")
  endif()
endif()
