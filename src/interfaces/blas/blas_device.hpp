// Where a BLAS call's product is computed. The choice changes no bit.
#pragma once

#include <spanwise/spanwise.h>

namespace spanwise::detail {

/// Returns with C computed. BLAS has no way to report a failure, so one ends the program.
void multiply_for_blas(const char* routine, double alpha, const spanwise_matrix& a,
                       const spanwise_matrix& b, double beta, const spanwise_matrix& c);

}  // namespace spanwise::detail
