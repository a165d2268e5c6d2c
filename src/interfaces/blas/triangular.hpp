// trmm and trsm, with the triangle on the left.
#pragma once

#include "src/interfaces/blas/arguments.hpp"

namespace spanwise::detail::blas {

/// A is side x side and B is side x columns. Each has a stride of 1.
template <class T>
struct triangle_work {
  cpu::matrix_window<const T> a;
  cpu::matrix_window<T> b;
  index side, columns;
  bool is_lower, conjugates, has_unit_diagonal, solves;
};

/// B becomes A (alpha B), or the solution of A X = alpha B. With alpha = 0, A is not read.
template <class T>
void apply_triangle(const triangle_work<T>& work, T alpha);

}  // namespace spanwise::detail::blas
