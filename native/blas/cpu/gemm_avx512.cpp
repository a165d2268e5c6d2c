#include "native/blas/cpu/avx512.hpp"

#include "native/blas/cpu/gemm_tile.hpp"

namespace spanwise::detail::cpu {

constinit const gemm_kernel_set avx512_kernels =
    make_kernel_set<avx512>("gemm_avx512_packed", "gemm_avx512_direct");

}  // namespace spanwise::detail::cpu
