// The BLAS routines on a CPU queue, which are the BLAS library's own.
#pragma once

#include <spanwise/detail/contract/ieee_mode.hpp>
#include <spanwise/detail/memory/dispatch.hpp>

#include "src/operations/blas/device_routines.hpp"
#include "src/operations/blas/host/matrix_vector.hpp"

namespace spanwise::detail {

/// A matrix that has no stride of 1 is beyond BLAS, and is left to the portable kernels.
template <class T>
struct cpu_routines : device_routines<T> {
  using portable = device_routines<T>;

  void dot(vector_view<const T> x, bool conjugates_x, vector_view<const T> y, bool conjugates_y,
           T* result) const {
    // Which of two factors is the conjugated one changes no bit.
    if (conjugates_y) std::swap(x, y);
    run([=] {
      const auto sum =
          conjugates_x == conjugates_y ? blas::reductions<T>::dotu : blas::reductions<T>::dotc;
      const T total = sum(x.size(), input(x).data, x.stride(0), input(y).data, y.stride(0));
      *result = conjugates_x && conjugates_y ? T{} + conjugate_if(true, total) : total;
    });
  }

  void nrm2(vector_view<const T> x, part_t<T>* result) const {
    run([=] { *result = blas::reductions<T>::nrm2(x.size(), input(x).data, x.stride(0)); });
  }

  void axpy(T alpha, vector_view<const T> x, vector_view<T> y) const {
    run([=] {
      blas::element_routines<T>::axpy(y.size(), alpha, input(x).data, x.stride(0), y.data(),
                                      y.stride(0));
    });
  }

  void ger(T alpha, vector_view<const T> x, vector_view<const T> y, bool conjugates_y, bool by_rows,
           matrix_view<T> a) const {
    if (a.stride(by_rows ? 1 : 0) != 1) return portable::ger(alpha, x, y, conjugates_y, by_rows, a);
    run([=] {
      const typename blas::matrix_vector<T>::term term{alpha, input(x), input(y)};
      blas::matrix_vector<T>::update(lines_of(a, by_rows), by_rows, conjugates_y, &term, 1);
    });
  }

  void gemv(T alpha, matrix_view<const T> a, bool conjugates, vector_view<const T> x, T beta,
            vector_view<T> y) const {
    if (!has_lines(a) || alpha == T{} || x.empty())
      return portable::gemv(alpha, a, conjugates, x, beta, y);
    run([=] {
      blas::matrix_vector<T>::multiply_dense(lines_of(a, has_rows(a)),
                                             {!has_rows(a), has_rows(a), conjugates, conjugates},
                                             input(x), {alpha, beta, {y.data(), y.stride(0)}});
    });
  }

  void apply_triangle(const triangle_problem<T>& work, T alpha) const {
    if (work.b.row_stride != 1 && work.b.column_stride != 1)
      return portable::apply_triangle(work, alpha);
    run([=] { blas::apply_triangle(work, alpha); });
  }

 private:
  template <class Work>
  void run(const Work& work) const {
    enqueue(this->call, [work](queue_call&) {
      const ieee_mode mode;
      work();
    });
  }

  /// BLAS's inputs are not const, and not written.
  static blas::strided_vector<T> input(vector_view<const T> x) {
    return {const_cast<T*>(x.data()), x.stride(0)};
  }

  static bool has_rows(matrix_view<const T> a) {
    return a.stride(1) == 1 && (a.stride(0) != 1 || a.extent(0) == 1);
  }
  static bool has_lines(matrix_view<const T> a) { return a.stride(0) == 1 || a.stride(1) == 1; }
  static cpu::stored_lines<T> lines_of(matrix_view<const T> a, bool by_rows) {
    const int axis = by_rows ? 0 : 1;
    const index_t count = a.extent(axis), length = a.extent(1 - axis);
    return {const_cast<T*>(a.data()), count, length, a.stride(axis), 0, count, length};
  }
};

}  // namespace spanwise::detail
