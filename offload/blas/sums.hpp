// dot and nrm2, as reductions of a launch.
#pragma once

#include <spanwise/reduce.hpp>

#include "offload/blas/routines.hpp"

namespace spanwise::detail::portable_kernels {

/// Adds several real sums side by side, and makes the result of them with `Finish`.
template <class Sums, class Finish>
struct sums_reducer {
  using value_type = Sums;
  using state = Sums;
  static constexpr bool is_sum = true, ignores_order = false;

  Finish finish;

  template <class Result>
  sums_reducer reducer_for() const {
    return *this;
  }
  Sums identity() const { return {}; }
  SPANWISE_DETAIL_INLINE Sums combine(const Sums& left, const Sums& right) const {
    return left + right;
  }
};

template <class T>
struct dot_of_sums {
  bool conjugates_x, conjugates_y;

  T operator()(const product_sums<T>& sums) const {
    return total_of<T>(sums, conjugates_x, conjugates_y);
  }
};

template <class Real>
struct norm_of_sums {
  Real operator()(const squares<Real>::sums& sums) const { return squares<Real>::norm(sums); }
};

template <class T>
void blas_kernels<T>::dot(const queue& q, vector_view<const T> x, bool conjugates_x,
                          vector_view<const T> y, bool conjugates_y, T* result) {
  const sums_reducer<product_sums<T>, dot_of_sums<T>> add{{conjugates_x, conjugates_y}};
  launch(q, "dot",
         args(read(elements(on_device(x))), read(elements(on_device(y))),
              reduce(add, on_device(view(result, 1)))),
         [](auto, T a, T b, auto so_far) {
           if constexpr (is_complex<T>) {
             so_far += {{a.re * b.re, a.im * b.im, a.im * b.re, a.re * b.im}};
           } else {
             so_far += {{a * b}};
           }
         });
}

template <class Real, int Rank>
void sum_squares(const queue& q, view<const Real, Rank, layout_stride> x, Real* result) {
  const sums_reducer<typename squares<Real>::sums, norm_of_sums<Real>> add{};
  launch(q, "nrm2", args(read(elements(on_device(x))), reduce(add, on_device(view(result, 1)))),
         [](auto, Real value, auto so_far) { so_far += squares<Real>::of(value); });
}

template <class T>
void blas_kernels<T>::nrm2(const queue& q, vector_view<const T> x, part_t<T>* result) {
  using Real = part_t<T>;
  const Real* const parts = as_parts(x.data());
  if (is_complex<T> && x.stride(0) != 1)
    return sum_squares<Real, 2>(q, {parts, {x.size(), 2}, {2 * x.stride(0), 1}}, result);
  sum_squares<Real, 1>(q, {parts, {x.size() * part_count<T>}, {x.stride(0)}}, result);
}

}  // namespace spanwise::detail::portable_kernels
