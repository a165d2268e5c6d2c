// The BLAS library's matrix product. Where it is computed changes no bit.
#pragma once

#include <spanwise/detail/contract/gemm_problem.hpp>

namespace spanwise::detail::blas {

// These take one product with no bias, in which each matrix has a stride of 1. They return with C
// computed, or end the program with a message that names `routine`.

/// C may overlap A or B, whose old values are then used.
void multiply(const char* routine, const gemm_problem& problem);

void multiply_on_cpu(const char* routine, const gemm_problem& problem);

/// Returns false, with C untouched, if the product is left to the CPU.
bool multiply_on_gpu(const char* routine, const gemm_problem& problem);

}  // namespace spanwise::detail::blas
