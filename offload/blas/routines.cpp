// Instantiates the kernels of routines.hpp.
#include "offload/blas/complex_ends.hpp"
#include "offload/blas/element_kernels.hpp"
#include "offload/blas/gemv.hpp"
#include "offload/blas/leaves.hpp"
#include "offload/blas/sums.hpp"

namespace spanwise::detail::portable_kernels {

template struct blas_kernels<double>;
template struct blas_kernels<float>;
template struct blas_kernels<complex_number<double>>;
template struct blas_kernels<complex_number<float>>;
template struct complex_ends<double>;
template struct complex_ends<float>;

}  // namespace spanwise::detail::portable_kernels
