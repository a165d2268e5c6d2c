add_library(spanwise_portable_kernels OBJECT
  gemm.cpp list_checks.cpp probe.cpp scatter_routes.cpp sort.cpp)
spanwise_library_settings(spanwise_portable_kernels)
target_link_libraries(spanwise_portable_kernels PRIVATE spanwise_kernel_flags)
if(SPANWISE_TARGET_NVIDIA OR SPANWISE_TARGET_AMD)
  # Clang 19's OpenMP optimiser loses the item count of the skinny kernel's main phase, and then
  # deletes the phase. A bare region has nothing to gain from that pass.
  set_source_files_properties(gemm.cpp PROPERTIES COMPILE_OPTIONS "-mllvm;-openmp-opt-disable")
endif()

# The link needs the offload flags; the core's own sources must not get them.
target_link_libraries(spanwise_core PRIVATE spanwise_portable_kernels)
