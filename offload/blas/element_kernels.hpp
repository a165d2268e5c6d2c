// The kernels that compute each element alone. Each is turned so that neighbouring items touch
// neighbouring memory.
#pragma once

#include <spanwise/launch.hpp>

#include "offload/blas/routines.hpp"

namespace spanwise::detail::portable_kernels {

/// An item of axpy or ger takes this many elements, so that a GPU has enough loads in flight.
inline constexpr int elements_per_item = 4;

/// Whether the matrix, or each of a batch, has its neighbours in memory down its columns.
template <class T, int Rank>
bool lies_in_columns(const view<T, Rank, layout_stride>& matrix) {
  return matrix.extent(Rank - 1) == 1 ||
         (matrix.extent(Rank - 2) > 1 && matrix.stride(Rank - 2) < matrix.stride(Rank - 1));
}

template <class T>
matrices<T> with_each_transposed(const matrices<T>& given) {
  return {given.data(),
          {given.extent(0), given.extent(2), given.extent(1)},
          {given.stride(0), given.stride(2), given.stride(1)}};
}

/// A choice between whole structs would put them in memory.
template <class T>
SPANWISE_DETAIL_INLINE inline T choose(bool condition, T if_true, T if_false) {
  if constexpr (is_complex<T>) {
    return {choose(condition, if_true.re, if_false.re), choose(condition, if_true.im, if_false.im)};
  } else {
    return condition ? if_true : if_false;
  }
}

template <class T>
void blas_kernels<T>::axpy(const queue& q, T alpha, vector_view<const T> x, vector_view<T> y) {
  const index_t count = divide_rounding_up(y.size(), elements_per_item);
  launch(q, "axpy", args(update(strided(on_device(y), count)), read(on_device(x))),
         [alpha, count](index_t at, auto own, auto in) {
           const auto held = static_cast<int>(own.size());
           T results[elements_per_item]{};
           SPANWISE_DETAIL_UNROLL_ON_GPU
           for (int i = 0; i < elements_per_item; ++i) {
             // Loads under a condition would wait for each other.
             const int safe = i < held ? i : 0;
             results[i] = add_scaled(alpha, in(at + safe * count), own(safe));
           }
           SPANWISE_DETAIL_UNROLL_ON_GPU
           for (int i = 0; i < elements_per_item; ++i)
             if (i < held) own(i) = results[i];
         });
}

template <class T>
void blas_kernels<T>::ger(const queue& q, T alpha, vector_view<const T> x, vector_view<const T> y,
                          bool conjugates_y, bool by_rows, matrix_view<T> a) {
  const bool is_turned = lies_in_columns(a);
  if (is_turned) a = a.transposed(), std::swap(x, y);
  const index_t count = divide_rounding_up(a.extent(0), elements_per_item);
  launch(q, "ger",
         args(update(strided(on_device(a), {count, a.extent(1)})), read(on_device(x)),
              read(on_device(y))),
         [=](point<2> at, auto own, auto of_rows, auto of_columns) {
           const auto held = static_cast<int>(own.extent(0));
           const T of_column = of_columns(at[1]);
           T results[elements_per_item]{};
           SPANWISE_DETAIL_UNROLL_ON_GPU
           for (int i = 0; i < elements_per_item; ++i) {
             const int safe = i < held ? i : 0;
             const T of_row = of_rows(at[0] + safe * count);
             const T of_x = choose(is_turned, of_column, of_row);
             const T of_y = choose(is_turned, of_row, of_column);
             const T old = own(safe, 0);
             const T sum = multiply_add(of_x, scaled(alpha, conjugate_if(conjugates_y, of_y)), old);
             results[i] = choose(choose(by_rows, of_x, of_y) == T{}, old, sum);
           }
           SPANWISE_DETAIL_UNROLL_ON_GPU
           for (int i = 0; i < elements_per_item; ++i)
             if (i < held) own(i, 0) = results[i];
         });
}

template <class T>
void blas_kernels<T>::end_part(const queue& q, matrices<const T> totals, ending<T> finish,
                               matrix_part written, matrices<T> c) {
  if (lies_in_columns(c))
    c = with_each_transposed(c), totals = with_each_transposed(totals),
    written = transposed(written);
  launch(
      q, "blas", args(update(elements(on_device(c))), read(on_device(totals))),
      [finish, written, has_totals = !totals.empty()](point<3> at, T& out, auto in) {
        if (written == (at[1] > at[2] ? matrix_part::upper : matrix_part::lower) && at[1] != at[2])
          return;
        finish.store(out, has_totals ? in(at[0], at[1], at[2]) : T{});
      });
}

template <class T>
void blas_kernels<T>::scale(const queue& q, T alpha, matrix_view<T> b) {
  if (lies_in_columns(b)) b = b.transposed();
  launch(q, "blas", args(update(elements(on_device(b)))),
         [alpha](auto, T& value) { value = alpha == T{} ? T{} : scaled(alpha, value); });
}

}  // namespace spanwise::detail::portable_kernels
