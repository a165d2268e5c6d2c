// The smallest triangles of trmm and trsm. B is taken two vectors of columns at a time, and four of
// its rows stay in registers while the rows above them pass by.
#pragma once

#include <limits>

#include "native/blas/cpu/blas_kernels.hpp"
#include "native/blas/cpu/simd_numbers.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class T>
class leaf_loops {
 public:
  template <bool Solves>
  SPANWISE_SIMD_TARGET static void apply(const triangle_leaf<T>& leaf, const matrix_window<T>& b,
                                         std::int64_t columns, void* workspace) {
    const std::int64_t side = leaf.side, padded = round_up(side, group);
    T* const panel = static_cast<T*>(workspace);
    T* const triangle = panel + padded * panel_columns;
    void* const rest = triangle + place(padded);
    auto* const divisors = static_cast<divisor<T>*>(rest);
    pack_triangle(leaf, Solves, triangle, divisors);

    for (std::int64_t j = 0; j < columns; j += panel_columns) {
      const matrix_window<T> part{b.data + j * b.column_stride, b.row_stride, b.column_stride};
      const std::int64_t width = std::min(panel_columns, columns - j);
      // Quiet NaN raises no flag.
      const std::int64_t filled = width < panel_columns ? 0 : side;
      if (filled < padded)
        std::memset(static_cast<void*>(panel + filled * panel_columns), 0xff,
                    (padded - filled) * panel_columns * sizeof(T));
      move<true>(part, side, width, panel);
      // A product must use the rows above before it changes them.
      for (std::int64_t turn = 0; turn < padded; turn += group) {
        const std::int64_t first = Solves ? turn : padded - group - turn;
        apply_to_group<Solves>(triangle + place(first), divisors + first, leaf.has_unit_diagonal,
                               first, as_parts(panel));
      }
      move<false>(part, side, width, panel);
    }
  }

 private:
  using ops = simd_numbers<Isa, T>;
  using vector = typename ops::vector;
  using Real = part_t<T>;
  static constexpr int group = 4, vectors = 2;
  static constexpr std::int64_t lanes = ops::lanes, panel_columns = vectors * ops::count;

  /// Where the group of rows that starts at `first` is packed, column by column.
  static constexpr std::int64_t place(std::int64_t first) { return first * (first + group) / 2; }

  SPANWISE_SIMD_TARGET static void pack_triangle(const triangle_leaf<T> leaf, bool solves, T* to,
                                                 divisor<T>* divisors) {
    constexpr Real nan = std::numeric_limits<Real>::quiet_NaN();
    constexpr T padding = number_from<T>(nan, nan);
    for (std::int64_t i = 0; i < round_up(leaf.side, group); ++i) {
      T* const own = to + place(i - i % group) + i % group;
      if (i >= leaf.side) {
        SPANWISE_SCALAR_LOOP
        for (std::int64_t l = 0; l <= i; ++l) own[l * group] = padding;
        divisors[i] = {padding, nan};
        continue;
      }
      const T* const row = leaf.a.data + i * leaf.a.row_stride;
      SPANWISE_SCALAR_LOOP
      for (std::int64_t l = 0; l < i; ++l) {
        const T element = conjugate_if(leaf.conjugates, row[l * leaf.a.column_stride]);
        own[l * group] = solves ? -element : element;
      }
      if (leaf.has_unit_diagonal) continue;
      own[i * group] = conjugate_if(leaf.conjugates, row[i * leaf.a.column_stride]);
      if (solves) divisors[i] = divisor<T>::of(own[i * group]);
    }
  }

  /// Copies part of B into the panel, or back.
  template <bool Inwards>
  SPANWISE_SIMD_TARGET static void move(const matrix_window<T> b, std::int64_t rows,
                                        std::int64_t columns, T* panel) {
    std::int64_t i = 0;
    if (columns == panel_columns && b.column_stride == 1) {
      for (; i < rows; ++i)
        copy<Inwards, panel_columns>(b.data + i * b.row_stride, panel + i * panel_columns);
    }
    if constexpr (sizeof(T) <= sizeof(double)) {
      const bool has_columns = b.row_stride == 1 || b.row_stride == -1;
      for (; columns == panel_columns && has_columns && i + ops::count <= rows; i += ops::count) {
        const std::int64_t lowest = b.row_stride == 1 ? i : i + ops::count - 1;
        for (std::int64_t j = 0; j < panel_columns; j += ops::count) {
          T* const outside = b.data + lowest * b.row_stride + j * b.column_stride;
          T* const inside = panel + lowest * panel_columns + j;
          const std::int64_t step = b.row_stride * panel_columns;
          Inwards ? transpose(outside, b.column_stride, inside, step)
                  : transpose(inside, step, outside, b.column_stride);
        }
      }
    }
    for (std::int64_t j = 0; i < rows && j < columns; ++j) {
      SPANWISE_SCALAR_LOOP
      for (std::int64_t l = i; l < rows; ++l)
        copy<Inwards, 1>(b.data + l * b.row_stride + j * b.column_stride,
                         panel + l * panel_columns + j);
    }
  }

  template <bool Inwards, std::size_t Count>
  SPANWISE_SIMD_INLINE void copy(T* outside, T* inside) {
    std::memcpy(Inwards ? inside : outside, Inwards ? outside : inside, Count * sizeof(T));
  }

  /// A complex number of floats moves as one double.
  SPANWISE_SIMD_INLINE void transpose(const T* from, std::int64_t from_step, T* to,
                                      std::int64_t to_step) {
    using cells = simd<Isa, std::conditional_t<sizeof(T) == sizeof(double), double, float>>;
    typename cells::vector square[cells::lanes];
#pragma GCC unroll 16
    for (int v = 0; v < cells::lanes; ++v) square[v] = cells::load(from + v * from_step);
    cells::transpose(square);
#pragma GCC unroll 16
    for (int v = 0; v < cells::lanes; ++v) cells::store(as_parts(to + v * to_step), square[v]);
  }

  /// `multiply_add`, with the signs on the vector, which several rows share.
  SPANWISE_SIMD_INLINE vector add_product(const T& s, vector z, vector t) {
    t = Isa::fma(ops::broadcast(real_part(s)), z, t);
    if constexpr (is_complex<T>) {
      const vector turned = ops::negate(ops::signs(true, false), ops::template exchange<1>(z));
      t = Isa::fma(ops::broadcast(s.im), turned, t);
    }
    return t;
  }

  template <bool Solves>
  SPANWISE_SIMD_INLINE void apply_to_group(const T* a, const divisor<T>* divisors, bool is_unit,
                                           std::int64_t first, Real* panel) {
    constexpr int size = group * vectors;
    Real* const own = panel + first * vectors * lanes;
    const T* const square = a + first * group;
    vector sums[size];
#pragma GCC unroll 8
    for (int s = 0; s < size; ++s) {
      sums[s] = ops::load(own + s * lanes);
      if (!Solves && !is_unit)
        sums[s] =
            ops::times(ops::factor_of(square[std::int64_t{s} / vectors * (group + 1)]), sums[s]);
    }
    for (std::int64_t l = 0; l < first; ++l) {
#pragma GCC unroll 8
      for (int s = 0; s < size; ++s) {
        sums[s] = add_product(a[l * group + s / vectors],
                              ops::load(panel + (l * vectors + s % vectors) * lanes), sums[s]);
      }
    }
#pragma GCC unroll 8
    for (int s = 0; s < size; ++s) {
      const int row = s / vectors;
      if (Solves && !is_unit) {
        if constexpr (is_complex<T>)
          sums[s] = ops::times(ops::factor_of(divisors[row].turn), sums[s]);
        sums[s] /= divisors[row].length;
      }
      const vector passed = Solves ? sums[s] : ops::load(own + s * lanes);
      ops::store(own + s * lanes, sums[s]);
#pragma GCC unroll 4
      for (int later = s + vectors; later < size; later += vectors)
        sums[later] = add_product(square[row * group + later / vectors], passed, sums[later]);
    }
  }
};

}  // namespace spanwise::detail::cpu
