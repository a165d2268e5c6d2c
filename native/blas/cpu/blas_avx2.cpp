#include "native/blas/cpu/avx2.hpp"

#include "native/blas/cpu/blas_table.hpp"

namespace spanwise::detail::cpu {

constinit const blas_kernel_set avx2_blas_kernels = make_blas_kernel_set<avx2>();

}  // namespace spanwise::detail::cpu
