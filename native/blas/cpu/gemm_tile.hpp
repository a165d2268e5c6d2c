// The functions of gemm_kernels.hpp, written once over simd.hpp. `Isa` also gives `tile_vectors`.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "native/blas/cpu/complex_tile.hpp"
#include "native/blas/cpu/gemm_kernels.hpp"
#include "native/blas/cpu/simd.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class Real>
class tile_kernels {
 public:
  static constexpr gemm_kernels<Real> table() {
    gemm_kernels<Real> kernels{};
    add_multiplies(kernels, std::make_integer_sequence<int, tile_rows * Isa::tile_vectors>{});
    if constexpr (std::is_same_v<Real, double>) {
      add_type<double>(kernels, element_type::f64);
    } else {
      add_type<float>(kernels, element_type::f32);
      add_type<bf16>(kernels, element_type::bf16);
      add_type<f16>(kernels, element_type::f16);
    }
    kernels.complex = complex_tile<Isa, Real, pack<Real>>::table();
    return kernels;
  }

 private:
  using ops = simd<Isa, Real>;
  using vector = typename ops::vector;
  static constexpr std::int64_t lanes = ops::lanes;
  static constexpr std::int64_t tile_columns = lanes * Isa::tile_vectors;

  template <int... Shape>
  static constexpr void add_multiplies(gemm_kernels<Real>& kernels,
                                       std::integer_sequence<int, Shape...>) {
    ((kernels.multiply[Shape % tile_rows][Shape / tile_rows] =
          multiply<Shape % tile_rows + 1, Shape / tile_rows + 1>),
     ...);
  }

  template <class T>
  static constexpr void add_type(gemm_kernels<Real>& kernels, element_type type) {
    kernels.pack[static_cast<int>(type)] = pack<T>;
    kernels.finish[static_cast<int>(type)] = finish<T>;
  }

  template <int Rows, int Vectors>
  SPANWISE_SIMD_TARGET static void multiply(std::int64_t depth, const Real* a,
                                            std::int64_t a_row_stride, const Real* b,
                                            std::int64_t b_row_stride, const Real* from, Real* to) {
    // Each loop over these is unrolled, so that they stay in registers.
    vector sums[Rows * Vectors] = {};
    if (from != nullptr) {
#pragma GCC unroll 24
      for (int s = 0; s < Rows * Vectors; ++s) sums[s] = ops::load(from + place<Vectors>(s));
    }
    // Full tiles do nearly all the work, and with narrow vectors the loop's own instructions show.
    constexpr int steps = Rows == tile_rows && Vectors == Isa::tile_vectors ? 4 : 1;
    std::int64_t l = 0;
    if constexpr (steps > 1) {
      for (; l + steps <= depth; l += steps) {
#pragma GCC unroll 4
        for (int step = 0; step < steps; ++step, b += b_row_stride)
          add_products<Rows, Vectors>(a + l + step, a_row_stride, b, sums);
      }
    }
    for (; l < depth; ++l, b += b_row_stride)
      add_products<Rows, Vectors>(a + l, a_row_stride, b, sums);
#pragma GCC unroll 24
    for (int s = 0; s < Rows * Vectors; ++s) ops::store(to + place<Vectors>(s), sums[s]);
  }

  template <int Rows, int Vectors>
  SPANWISE_SIMD_INLINE void add_products(const Real* a, std::int64_t a_row_stride, const Real* b,
                                         vector* sums) {
#pragma GCC unroll 24
    for (int s = 0; s < Rows * Vectors; ++s) {
      sums[s] = Isa::fma(ops::broadcast(a[s / Vectors * a_row_stride]),
                         ops::load(b + s % Vectors * lanes), sums[s]);
    }
  }

  template <int Vectors>
  static constexpr std::int64_t place(int sum) {
    return sum / Vectors * tile_columns + sum % Vectors * lanes;
  }

  SPANWISE_SIMD_INLINE Real* place(const packed_panels<Real>& to, std::int64_t i, std::int64_t j) {
    return to.data + j / tile_columns * to.panel_stride + i * to.row_stride + j % tile_columns;
  }

  template <class T>
  SPANWISE_SIMD_TARGET static void pack(const matrix_window<const void>& source, std::int64_t rows,
                                        std::int64_t columns, const packed_panels<Real>& target) {
    const matrix_window<const T> from{static_cast<const T*>(source.data), source.row_stride,
                                      source.column_stride};
    std::int64_t first_row = 0;
    std::int64_t first_column = 0;
    if (from.row_stride == 1 && from.column_stride != 1) {
      first_row = rows - rows % lanes;
      first_column = columns - columns % lanes;
      pack_squares(from, first_row, first_column, target);
      pack_rows(from, 0, first_row, first_column, columns, target);
    }
    pack_rows(from, first_row, rows, 0, columns, target);
  }

  template <class T>
  SPANWISE_SIMD_TARGET static void pack_rows(matrix_window<const T> from, std::int64_t first_row,
                                             std::int64_t end_row, std::int64_t first_column,
                                             std::int64_t end_column, packed_panels<Real> to) {
    for (std::int64_t i = first_row; i < end_row; ++i) {
      const T* row = from.data + i * from.row_stride;
      for (std::int64_t j = first_column; j < end_column; j += lanes) {
        ops::store(place(to, i, j),
                   ops::load(row + j * from.column_stride, from.column_stride, end_column - j));
      }
    }
  }

  /// For contiguous columns. `rows` and `columns` are multiples of the lanes.
  template <class T>
  SPANWISE_SIMD_TARGET static void pack_squares(matrix_window<const T> from, std::int64_t rows,
                                                std::int64_t columns, packed_panels<Real> to) {
    for (std::int64_t j = 0; j < columns; j += lanes) {
      for (std::int64_t i = 0; i < rows; i += lanes) {
        vector square[lanes];
#pragma GCC unroll 16
        for (int v = 0; v < lanes; ++v) {
          square[v] = ops::load(from.data + i + (j + v) * from.column_stride);
        }
        ops::transpose(square);
        Real* corner = place(to, i, j);
#pragma GCC unroll 16
        for (int v = 0; v < lanes; ++v) ops::store(corner + v * to.row_stride, square[v]);
      }
    }
  }

  template <class T>
  SPANWISE_SIMD_TARGET static void finish(const Real* totals, int rows, int columns,
                                          const tile_output<Real>& output) {
    // Constants take the tests of stride and length out of the usual tile, which shows at small k.
    if (columns == tile_columns && output.c.column_stride == 1)
      return finish_rows<T>(totals, rows, tile_columns, 1, output);
    finish_rows<T>(totals, rows, columns, output.c.column_stride, output);
  }

  template <class T>
  SPANWISE_SIMD_INLINE void finish_rows(const Real* totals, int rows, std::int64_t columns,
                                        std::int64_t stride, const tile_output<Real>& output) {
    const auto [c, bias, alpha, beta] = output;
    for (int i = 0; i < rows; ++i) {
#pragma GCC unroll 4
      for (std::int64_t j = 0; j < columns; j += lanes) {
        T* out = static_cast<T*>(c.data) + i * c.row_stride + j * stride;
        // The contract's total starts as +0. Adding that last has the same effect: -0 becomes +0.
        vector t = (ops::load(totals + i * tile_columns + j, 1, columns - j) + Real{0}) * alpha;
        if (beta != 0) t = Isa::fma(ops::broadcast(beta), ops::load(out, stride, columns - j), t);
        if (bias.data != nullptr) {
          t += bias.column_stride == 0 ? ops::broadcast(bias.data[i])
                                       : ops::load(bias.data + j, 1, columns - j);
        }
        ops::store(out, stride, columns - j, t);
      }
    }
  }
};

template <class Isa>
constexpr gemm_kernel_set make_kernel_set(const char* packed_name, const char* direct_name) {
  static_assert(std::has_single_bit(unsigned{Isa::tile_vectors}));
  static_assert(Isa::vector_bytes <= max_vector_bytes && Isa::tile_vectors <= max_tile_vectors);
  return {packed_name,
          direct_name,
          Isa::vector_bytes,
          Isa::tile_vectors,
          tile_kernels<Isa, double>::table(),
          tile_kernels<Isa, float>::table()};
}

}  // namespace spanwise::detail::cpu
