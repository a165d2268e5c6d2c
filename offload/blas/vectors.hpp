// Reductions and conversions of vectors whose element type is a run-time value.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/detail/operations/element_table.hpp>

namespace spanwise::detail {

struct typed_vector {
  footprint memory;  ///< Of rank 1, and not an array's.
  element_type type;
};

enum class vector_reduction { sum, reproducible_sum, minimum, maximum };

using reduced_elements = element_set<double, float>;

namespace portable_kernels {

// These two compute in the vectors' own type, which is one of `reduced_elements`.
double reduce_vector(const queue& q, const char* name, vector_reduction kind,
                     const typed_vector& x);
double dot_vectors(const queue& q, const char* name, const typed_vector& x, const typed_vector& y);

/// Between two different types of `f32_or_narrower`.
void convert_vector(const queue& q, const typed_vector& from, const typed_vector& to);

}  // namespace portable_kernels
}  // namespace spanwise::detail
