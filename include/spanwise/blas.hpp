// BLAS routines on a queue's device, with the bits of the BLAS library's routines of the same
// names.
//
// Each vector and matrix is an array, a part or a host view, in any layout. A call's elements are
// all double, float, `std::complex<double>` or `std::complex<float>`. A call throws, with its
// output untouched, if the shapes disagree or the output overlaps an input. These are compiled
// routines: any C++20 compiler can call them, with no OpenMP flag.
#pragma once

#include <spanwise/blas/options.hpp>
#include <spanwise/detail/operations/blas_request.hpp>
#include <spanwise/gemm.hpp>

namespace spanwise {

/// Stores the sum of x[i] y[i] in `result`. For the inner product of complex vectors, pass
/// `conjugated(x)`. If `result` is a host variable, the call waits for it. If it is an array or a
/// part with one element, it stays on the device.
template <class X, class Y, class Result>
  requires(detail::is_memory<const X&> || detail::is_conjugated<X>)
void dot(const queue& where, const X& x, const Y& y, Result&& result) {
  using value = detail::value_of<X>;
  detail::call_blas(where, detail::blas_call("dot", detail::blas_routine::dot),
                    detail::blas_input<value, 1, true>(x, "x"),
                    detail::blas_input<value, 1, true>(y, "y"),
                    detail::blas_output<value, 1>(
                        detail::single_value("dot", std::forward<Result>(result)), "result"));
}

/// Returns the sum of x[i] y[i], and so waits for it.
template <class X, class Y>
detail::value_of<X> dot(const queue& where, const X& x, const Y& y) {
  detail::value_of<X> result{};
  spanwise::dot(where, x, y, result);
  return result;
}

/// Stores the Euclidean norm of x in `result`, which is real and otherwise as for `dot`. No square
/// overflows or underflows on the way.
template <class X, class Result>
void nrm2(const queue& where, const X& x, Result&& result) {
  detail::call_blas(where, detail::blas_call("nrm2", detail::blas_routine::nrm2),
                    detail::blas_input<detail::value_of<X>, 1, true>(x, "x"), detail::nothing{},
                    detail::blas_output<detail::part_type_of<X>, 1>(
                        detail::single_value("nrm2", std::forward<Result>(result)), "result"));
}

/// Returns the Euclidean norm of x, and so waits for it.
template <class X>
detail::part_type_of<X> nrm2(const queue& where, const X& x) {
  detail::part_type_of<X> result{};
  spanwise::nrm2(where, x, result);
  return result;
}

/// Adds alpha x to y. If alpha is 0, y stays as it is.
template <class X, class Y>
void axpy(const queue& where, const detail::factor_t<detail::value_of<X>>& alpha, const X& x,
          Y&& y) {
  using value = detail::value_of<X>;
  detail::call_blas(
      where, detail::blas_call("axpy", detail::blas_routine::axpy, detail::parts_of_factor(alpha)),
      detail::blas_input<value, 1>(x, "x"), detail::nothing{},
      detail::blas_output<value, 1>(y, "y"));
}

/// Computes y = alpha A x + beta y, for A of m x n. A may be transposed or `conjugated`, and its
/// layout changes no bit. If n is 0, y becomes beta y.
template <class A, class X, class Y>
void gemv(const queue& where, const A& a, const X& x, Y&& y,
          const scaling_options<detail::value_of<A>>& options = {}) {
  using value = detail::value_of<A>;
  detail::call_blas(
      where,
      detail::blas_call("gemv", detail::blas_routine::gemv, detail::parts_of_factor(options.alpha),
                        detail::parts_of_factor(options.beta)),
      detail::blas_input<value, 2, true>(a, "a"), detail::blas_input<value, 1>(x, "x"),
      detail::blas_output<value, 1>(y, "y"));
}

/// Adds alpha x[i] y[j] to each element (i, j) of A. The vector y may be `conjugated`. If alpha is
/// 0, A stays as it is. So does a stored row or column whose factor is zero.
template <class X, class Y, class A>
void ger(const queue& where, const detail::factor_t<detail::value_of<X>>& alpha, const X& x,
         const Y& y, A&& a) {
  using value = detail::value_of<X>;
  detail::call_blas(
      where, detail::blas_call("ger", detail::blas_routine::ger, detail::parts_of_factor(alpha)),
      detail::blas_input<value, 1>(x, "x"), detail::blas_input<value, 1, true>(y, "y"),
      detail::blas_output<value, 2>(a, "a"));
}

/// Computes one triangle of C = alpha A A' + beta C, where A is n x k and A' is its transpose. The
/// rest of C stays as it is. For A' A, pass `a.transposed()`.
template <class A, class C>
void syrk(const queue& where, triangle part, const A& a, C&& c,
          const scaling_options<detail::value_of<A>>& options = {}) {
  detail::update_triangle(where, "syrk", detail::blas_routine::syrk, part, a, c, options);
}

/// Does what `syrk` does, with the conjugate transpose as A'. Alpha and beta are real, and C's
/// diagonal becomes real. For A' A, pass `conjugated(a.transposed())`. For real matrices it is
/// `syrk`.
template <class A, class C>
void herk(const queue& where, triangle part, const A& a, C&& c,
          const scaling_options<detail::part_type_of<A>>& options = {}) {
  detail::update_triangle(where, "herk", detail::blas_routine::herk, part, a, c, options);
}

/// Replaces B with alpha A B, or with alpha B A if `on_right` is set. Only the named triangle of A
/// is used, and the rest counts as zeros. A may be transposed or `conjugated`; `part` then names a
/// triangle of what is passed.
template <class A, class B>
void trmm(const queue& where, triangle part, const A& a, B&& b,
          const triangular_options<detail::value_of<A>>& options = {}) {
  detail::use_triangle(where, "trmm", detail::blas_routine::trmm, part, a, b, options);
}

/// Replaces B with the X for which A X = alpha B, or X A = alpha B if `on_right` is set. A is as
/// for `trmm`. A zero on its diagonal is no error, and gives infinities or NaN.
template <class A, class B>
void trsm(const queue& where, triangle part, const A& a, B&& b,
          const triangular_options<detail::value_of<A>>& options = {}) {
  detail::use_triangle(where, "trsm", detail::blas_routine::trsm, part, a, b, options);
}

}  // namespace spanwise
