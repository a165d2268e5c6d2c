// The routines, each written once for the four types and for every storage form. They are called in
// `ieee_mode`, and docs/reference/numerics.md gives their orders of operations.
#pragma once

#include "src/interfaces/blas/arguments.hpp"

namespace spanwise::detail::blas {

template <class T>
struct element_routines {
  using Real = part_t<T>;

  static void axpy(index n, T alpha, T* x, index incx, T* y, index incy);
  static void scal(index n, T alpha, T* x, index incx);
  static void copy(index n, T* x, index incx, T* y, index incy);
  static void swap(index n, T* x, index incx, T* y, index incy);
  static void rot(index n, T* x, index incx, T* y, index incy, T c, T s);
  static void rotm(index n, T* x, index incx, T* y, index incy, const T* param);
};

template <class T>
struct reductions {
  using Real = part_t<T>;

  static T dotu(index n, T* x, index incx, T* y, index incy);
  static T dotc(index n, T* x, index incx, T* y, index incy);
  static Real asum(index n, T* x, index incx);
  static Real nrm2(index n, T* x, index incx);
  /// Counts from 1, and is 0 if there is no element.
  static index iamax(index n, T* x, index incx);
};

double dsdot(index n, float* x, index incx, float* y, index incy);
float sdsdot(index n, float addend, float* x, index incx, float* y, index incy);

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
