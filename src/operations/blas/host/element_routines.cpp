// The routines of level 1 that compute each element alone.
#include "src/operations/blas/host/routines.hpp"
#include "src/operations/blas/host/vector_tools.hpp"

namespace spanwise::detail::blas {
namespace {

/// Calls `body(count, x, y)` on pieces of two vectors. Vectors that may share an element, other
/// than place by place, stay on one thread.
template <class T, class Body>
void for_pieces(const char* routine, index n, T* x, index incx, T* y, index incy,
                const Body& body) {
  if (n <= 0) return;
  require_memory(routine, "x", x);
  require_memory(routine, "y", y);
  const strided_vector<T> xs = vector_at(x, n, incx), ys = vector_at(y, n, incy);
  const int threads = threads_for<T>(2 * n);
  if (threads == 1 || incx == 0 || incy == 0 ||
      ((x != y || incx != incy) && spans_meet(n, xs, n, ys)))
    return body(n, xs, ys);
  share_evenly(threads, n, 64,
               [&](index first, index end) { body(end - first, xs.from(first), ys.from(first)); });
}

template <class T>
void transform(const char* routine, index n, T* x, index incx, T* y, index incy,
               const part_t<T> (&h)[4]) {
  for_pieces(routine, n, x, incx, y, incy,
             [&](index count, auto xs, auto ys) { kernels<T>().transform(count, h, xs, ys); });
}

}  // namespace

template <class T>
void element_routines<T>::axpy(index n, T alpha, T* x, index incx, T* y, index incy) {
  if (alpha == T{}) return;
  for_pieces("axpy", n, x, incx, y, incy, [alpha](index count, auto xs, auto ys) {
    if (!is_complex<T> || imaginary_part(alpha) != 0)
      return kernels<T>().add_multiple(count, alpha, xs, ys);
    const auto add = kernels<Real>().add_multiple;
    if (xs.step == 1 && ys.step == 1)
      return add(2 * count, real_part(alpha), {as_parts(xs.data), 1}, {as_parts(ys.data), 1});
    for (const int part : {0, 1}) {
      add(count, real_part(alpha), {as_parts(xs.data) + part, 2 * xs.step},
          {as_parts(ys.data) + part, 2 * ys.step});
    }
  });
}

template <class T>
void element_routines<T>::scal(index n, T alpha, T* x, index incx) {
  if (incx <= 0 || alpha == number_from<T>(1)) return;
  for_pieces("scal", n, x, incx, x, incx, [alpha](index count, auto xs, auto) {
    kernels<T>().finish(count, alpha, xs, T{}, xs);
  });
}

template <class T>
void element_routines<T>::copy(index n, T* x, index incx, T* y, index incy) {
  for_pieces("copy", n, x, incx, y, incy,
             [](index count, auto xs, auto ys) { copy_elements<T>(count, xs, ys); });
}

template <class T>
void element_routines<T>::swap(index n, T* x, index incx, T* y, index incy) {
  for_pieces("swap", n, x, incx, y, incy,
             [](index count, auto xs, auto ys) { kernels<T>().swap(count, xs, ys); });
}

template <class T>
void element_routines<T>::rot(index n, T* x, index incx, T* y, index incy, T c, T s) {
  transform("rot", n, x, incx, y, incy, {real_part(c), real_part(s), -real_part(s), real_part(c)});
}

template <class T>
void element_routines<T>::rotm(index n, T* x, index incx, T* y, index incy, const T* param) {
  if (n <= 0) return;
  require_memory("rotm", "param", param);
  const auto at = [param](int i) { return real_part(param[i]); };
  const Real form = at(0);
  if (form == -2) return;
  if (form < 0) return transform("rotm", n, x, incx, y, incy, {at(1), at(3), at(2), at(4)});
  if (form == 0) return transform("rotm", n, x, incx, y, incy, {1, at(3), at(2), 1});
  transform("rotm", n, x, incx, y, incy, {at(1), 1, -1, at(4)});
}

template struct element_routines<float>;
template struct element_routines<double>;
template struct element_routines<complex_number<float>>;
template struct element_routines<complex_number<double>>;

}  // namespace spanwise::detail::blas
