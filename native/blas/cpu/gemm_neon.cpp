#include "native/blas/cpu/neon.hpp"

#include "native/blas/cpu/gemm_tile.hpp"

namespace spanwise::detail::cpu {

constinit const gemm_kernel_set neon_kernels =
    make_kernel_set<neon>("gemm_neon_packed", "gemm_neon_direct");

}  // namespace spanwise::detail::cpu
