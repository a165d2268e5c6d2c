#include "native/blas/cpu/avx2.hpp"

#include "native/blas/cpu/gemm_tile.hpp"

namespace spanwise::detail::cpu {

constinit const gemm_kernel_set avx2_kernels =
    make_kernel_set<avx2>("gemm_avx2_packed", "gemm_avx2_direct");

}  // namespace spanwise::detail::cpu
