// The BLAS library's matrix product. Where it is computed changes no bit.
#pragma once

#include "src/operations/blas/host/routines.hpp"

namespace spanwise::detail::blas {

// These take one product with no bias, in which each matrix has a stride of 1. They return with C
// computed, or end the program with a message.

/// C may overlap A or B, whose old values are then used.
void multiply(const blas_product& problem);

/// For a product of whole matrices. Returns false, with C untouched, if it is left to the CPU.
bool multiply_on_gpu(const blas_product& problem);

}  // namespace spanwise::detail::blas
