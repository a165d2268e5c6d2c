add_library(spanwise_portable_kernels OBJECT
  blas/gemm.cpp lists/list_checks.cpp lists/scatter_routes.cpp probe.cpp sort/sort.cpp)
spanwise_library_settings(spanwise_portable_kernels)
target_link_libraries(spanwise_portable_kernels PRIVATE spanwise_kernel_flags)

# The link needs the offload flags; the core's own sources must not get them.
target_link_libraries(spanwise_core PRIVATE spanwise_portable_kernels)
