#include "native/blas/cpu/avx512.hpp"

#include "native/blas/cpu/blas_table.hpp"

namespace spanwise::detail::cpu {

constinit const blas_kernel_set avx512_blas_kernels = make_blas_kernel_set<avx512>();

}  // namespace spanwise::detail::cpu
