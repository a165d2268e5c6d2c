// Gathers the kernels of blas_kernels.hpp for one instruction set.
#pragma once

#include "native/blas/cpu/column_loops.hpp"
#include "native/blas/cpu/element_loops.hpp"
#include "native/blas/cpu/leaf_loops.hpp"
#include "native/blas/cpu/line_loops.hpp"
#include "native/blas/cpu/sum_loops.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class T>
constexpr blas_kernels<T> make_blas_kernels() {
  using elements = element_loops<Isa, T>;
  using sums = sum_loops<Isa, T>;
  using real_sums = sum_loops<Isa, part_t<T>>;
  using lines = line_loops<Isa, T>;
  return {{elements::add_multiple, elements::finish, elements::swap, elements::transform,
           sums::sum_products, real_sums::sum_magnitudes, real_sums::sum_squares, sums::largest},
          {lines::add_row_products, column_loops<Isa, T>::add_column_products,
           lines::multiply_panel, lines::solve, elements::template update_lines<false>,
           elements::template update_lines<is_complex<T>>},
          leaf_loops<Isa, T>::template apply<false>,
          leaf_loops<Isa, T>::template apply<true>};
}

template <class Isa>
constexpr blas_kernel_set make_blas_kernel_set() {
  return {make_blas_kernels<Isa, double>(), make_blas_kernels<Isa, float>(),
          make_blas_kernels<Isa, complex_number<double>>(),
          make_blas_kernels<Isa, complex_number<float>>()};
}

}  // namespace spanwise::detail::cpu
