// The routines that only the BLAS library has, each written once for the four types and for every
// storage form. They are called in `ieee_mode`, and docs/reference/numerics.md gives their orders
// of operations.
#pragma once

#include "src/interfaces/blas/arguments.hpp"

namespace spanwise::detail::blas {

template <class T>
void rotg(T* a, T* b, part_t<T>* c, T* s);
template <class Real>
void rotmg(Real* d1, Real* d2, Real* x1, Real y1, Real* param);

enum class storage { full, band, packed };

/// Tells routines apart that differ in little. A real Hermitian matrix is a symmetric one.
struct variant {
  storage form = storage::full;
  bool conjugates = false;  ///< The Hermitian routine, or gerc.
  bool solves = false;
  bool has_two_terms = false;  ///< syr2 and its like.
  bool writes_triangle = false;
};

template <class T>
using matrix_routine = bad_argument(const arguments<T>&, variant);

template <class T>
struct level2 {
  static matrix_routine<T> general_product, symmetric_product, triangular, general_update,
      symmetric_update;
};

template <class T>
struct level3 {
  static matrix_routine<T> general_product, symmetric_product, symmetric_update, triangular;
};

}  // namespace spanwise::detail::blas
