// BLAS on the host's threads, for the BLAS library and for CPU queues. Each routine is written once
// for the four types, and is called in `ieee_mode`. docs/reference/numerics.md gives the orders of
// operations.
#pragma once

#include "native/blas/cpu/blas_kernels.hpp"
#include "src/operations/blas/triangle_problem.hpp"

namespace spanwise::detail::blas {

using index = std::int64_t;
using cpu::strided_vector;

/// With a negative increment, BLAS is given the last element. `n` is positive.
template <class T>
strided_vector<T> vector_at(T* data, index n, index increment) {
  return {increment < 0 ? data - (n - 1) * increment : data, increment};
}

// Level 1 takes the arguments of the reference BLAS.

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

void multiply_on_cpu(const blas_product& problem);
void multiply_on_this_thread(const blas_product& problem);

/// B must have a stride of 1.
template <class T>
void apply_triangle(const triangle_problem<T>& work, T alpha);

}  // namespace spanwise::detail::blas
