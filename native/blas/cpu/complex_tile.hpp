// What makes the real register tile compute a complex product. Its even rows sum the products of
// A's real parts with both parts of B, and its odd rows those of A's imaginary parts.
#pragma once

#include "native/blas/cpu/gemm_kernels.hpp"
#include "native/blas/cpu/simd_numbers.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class Real, auto PackReals>
class complex_tile {
 public:
  static constexpr complex_kernels<Real> table() { return {pack_a, pack_b, finish}; }

 private:
  using number = complex_number<Real>;
  using ops = simd_numbers<Isa, number>;
  using vector = typename ops::vector;
  static constexpr std::int64_t lanes = ops::lanes, tile_columns = lanes * Isa::tile_vectors;

  template <int Part, int... Lane>
  SPANWISE_SIMD_INLINE vector one_part(vector low, vector high,
                                       std::integer_sequence<int, Lane...>) {
    return __builtin_shufflevector(low, high, (2 * Lane + Part)...);
  }

  SPANWISE_SIMD_TARGET static void pack_a(const matrix_window<const number>& source,
                                          bool conjugates, std::int64_t rows, std::int64_t columns,
                                          const packed_panels<Real>& target) {
    const auto from = source;
    const auto to = target;
    constexpr std::make_integer_sequence<int, ops::lanes> all;
    const bool has_columns = from.row_stride == 1 && from.column_stride != 1;
    if (has_columns) PackReals({from.data, 1, 2 * from.column_stride}, 2 * rows, columns, to);
    for (std::int64_t i = 0; i < rows; ++i) {
      const number* const row = from.data + i * from.row_stride;
      Real *const re = to.data + 2 * i * to.row_stride, *const im = re + to.row_stride;
      std::int64_t l = has_columns ? columns : 0;
      for (; from.column_stride == 1 && l + lanes <= columns; l += lanes) {
        const vector low = ops::load(as_parts(row + l));
        const vector high = ops::load(as_parts(row + l) + lanes);
        ops::store(re + l, one_part<0>(low, high, all));
        ops::store(im + l, one_part<1>(low, high, all));
      }
      SPANWISE_SCALAR_LOOP
      for (; l < columns; ++l) {
        re[l] = row[l * from.column_stride].re;
        im[l] = row[l * from.column_stride].im;
      }
      for (l = 0; conjugates && l < columns; l += lanes) ops::store(im + l, -ops::load(im + l));
    }
  }

  SPANWISE_SIMD_TARGET static void pack_b(const matrix_window<const number>& source,
                                          bool conjugates, std::int64_t rows, std::int64_t columns,
                                          const packed_panels<Real>& target) {
    const auto from = source;
    const auto to = target;
    if (from.column_stride == 1)
      PackReals({from.data, 2 * from.row_stride, 1}, rows, 2 * columns, to);
    const auto flipped = ops::signs(false, true);
    for (std::int64_t j = 0; j < 2 * columns; j += lanes) {
      Real* const out = to.data + j / tile_columns * to.panel_stride + j % tile_columns;
      if (from.column_stride != 1) {
        const number* const in = from.data + j / 2 * from.column_stride;
        const std::int64_t width = columns - j / 2;
        for (std::int64_t l = 0; l < rows; ++l) {
          if (width < ops::count) std::memset(out + l * to.row_stride, 0xff, sizeof(vector));
#pragma GCC unroll 8
          for (int v = 0; v < ops::count; ++v) {
            if (v < width)
              std::memcpy(out + l * to.row_stride + 2 * v,
                          in + l * from.row_stride + v * from.column_stride, sizeof(number));
          }
        }
      }
      for (std::int64_t l = 0; conjugates && l < rows * to.row_stride; l += to.row_stride)
        ops::store(out + l, ops::negate(flipped, ops::load(out + l)));
    }
  }

  SPANWISE_SIMD_TARGET static void finish(const Real* totals, int rows, int columns,
                                          const matrix_window<number>& output, number alpha,
                                          number beta) {
    const auto c = output;
    const auto ending = ops::ending_of(alpha, beta);
    const auto flipped = ops::signs(true, false);
    for (std::int64_t i = 0; i < rows; ++i, totals += 2 * tile_columns) {
      for (std::int64_t j = 0; j < columns; j += ops::count) {
        const std::int64_t length = 2 * (columns - j);
        // As in the real tile, adding +0 last stands for starting from it.
        const vector crossed =
            ops::template exchange<1>(ops::load(totals + tile_columns + 2 * j, 1, length));
        const vector total =
            (ops::load(totals + 2 * j, 1, length) + Real{0}) + ops::negate(flipped, crossed);
        number* const out = c.data + i * c.row_stride + j * c.column_stride;
        if (c.column_stride == 1) {
          ops::finish(ending, total, as_parts(out), length);
          continue;
        }
        SPANWISE_SCALAR_LOOP
        for (std::int64_t v = 0; v < std::min(ops::count, columns - j); ++v) {
          const number t = scaled(alpha, number{total[2 * v], total[2 * v + 1]});
          number& element = out[v * c.column_stride];
          element = ending.has_beta ? add_scaled(beta, element, t) : t;
        }
      }
    }
  }
};

}  // namespace spanwise::detail::cpu
