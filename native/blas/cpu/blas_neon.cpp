#include "native/blas/cpu/neon.hpp"

#include "native/blas/cpu/blas_table.hpp"

namespace spanwise::detail::cpu {

constinit const blas_kernel_set neon_blas_kernels = make_blas_kernel_set<neon>();

}  // namespace spanwise::detail::cpu
