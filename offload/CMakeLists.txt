# These kernels take only exact functions from <cmath>, and choose the instruction set themselves.
add_compile_definitions(SPANWISE_VENDOR_MATH SPANWISE_DETAIL_ONE_HOST_KERNEL)

add_library(spanwise_portable_kernels OBJECT
  blas/gemm.cpp blas/routines.cpp blas/vectors.cpp lists/kernels.cpp probe.cpp
  sort/kernels.cpp)
spanwise_library_settings(spanwise_portable_kernels)
target_link_libraries(spanwise_portable_kernels PRIVATE spanwise_kernel_flags)
if(SPANWISE_SANITIZER)  # Optimising the checks would take longer than the tests do.
  target_compile_options(spanwise_portable_kernels PRIVATE "SHELL:-Xarch_host -O0")
endif()

# The link needs the offload flags; the core's own sources must not get them.
target_link_libraries(spanwise_core PRIVATE spanwise_portable_kernels)

if(SPANWISE_TERNARY)
  add_library(spanwise_ternary_portable OBJECT
    ternary/attention.cpp ternary/bitnet_rs.cpp ternary/linear.cpp ternary/rows.cpp)
  spanwise_library_settings(spanwise_ternary_portable)
  target_link_libraries(spanwise_ternary_portable PRIVATE spanwise_kernel_flags)
  set_target_properties(spanwise_ternary_portable PROPERTIES UNITY_BUILD ON)
endif()
