#include "native/blas/cpu/generic.hpp"

#include "native/blas/cpu/blas_table.hpp"

namespace spanwise::detail::cpu {

constinit const blas_kernel_set generic_blas_kernels = make_blas_kernel_set<generic>();

}  // namespace spanwise::detail::cpu
