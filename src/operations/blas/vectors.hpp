// The operations on vectors whose element type is a run-time value. `name` is for messages.
#pragma once

#include "offload/blas/vectors.hpp"

namespace spanwise::detail {

double run_reduction(const queue& where, const char* name, vector_reduction kind,
                     const typed_vector& x);
double run_dot(const queue& where, const char* name, const typed_vector& x, const typed_vector& y);
void run_conversion(const queue& where, const char* name, const typed_vector& from,
                    const typed_vector& to);

}  // namespace spanwise::detail
