#include "native/blas/cpu/generic.hpp"

#include "native/blas/cpu/gemm_tile.hpp"

namespace spanwise::detail::cpu {

constinit const gemm_kernel_set generic_kernels =
    make_kernel_set<generic>("gemm_generic_packed", "gemm_generic_direct");

}  // namespace spanwise::detail::cpu
