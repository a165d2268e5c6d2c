// What the BLAS routines other than GEMM need from an instruction set. Each kernel runs on one
// thread, in an order that docs/reference/numerics.md gives. Sizes and steps count elements.
#pragma once

#include <algorithm>
#include <cstdint>
#include <tuple>

#include <spanwise/detail/contract/blas_order.hpp>

#include "native/blas/cpu/gemm_kernels.hpp"

namespace spanwise::detail::cpu {

/// `data` is the first element, whatever the sign of `step`.
template <class T>
struct strided_vector {
  T* data;
  std::int64_t step;

  T& operator[](std::int64_t i) const { return data[i * step]; }
  strided_vector from(std::int64_t i) const { return {data + i * step, step}; }
  operator strided_vector<const T>() const { return {data, step}; }
};

/// Level 1. A step of 0 makes a kernel take the elements one after the other.
template <class T>
struct vector_kernels {
  using Real = part_t<T>;
  using input = strided_vector<const T>;
  using output = strided_vector<T>;

  /// y = multiply_add(s, x, y).
  void (*add_multiple)(std::int64_t n, T s, input x, output y);
  /// y = alpha x + beta y, as a product ends. `x` may be `y`.
  void (*finish)(std::int64_t n, T alpha, input x, T beta, output y);
  void (*swap)(std::int64_t n, output x, output y);
  /// (x, y) = (h[0] x + h[1] y, h[2] x + h[3] y).
  void (*transform)(std::int64_t n, const Real* h, output x, output y);

  /// One tile of a reduction. Only real types have the last two.
  product_sums<T> (*sum_products)(std::int64_t n, const T* x, const T* y);
  several_sums<Real, 1> (*sum_magnitudes)(std::int64_t n, const Real* x);
  several_sums<Real, 3> (*sum_squares)(std::int64_t n, const Real* x);
  /// The largest |re| + |im| that is not NaN, or else 0.
  Real (*largest)(std::int64_t n, const T* x);
};

/// A matrix in full, band or packed storage, as contiguous lines: the columns of a Fortran matrix.
template <class T>
struct stored_lines {
  T* data;
  std::int64_t count, length;
  std::int64_t stride, growth;  ///< Each line's stride exceeds the one before by `growth`.
  /// Line j holds the positions from j - before to j + after. With -1, it leaves out the diagonal.
  std::int64_t before, after;

  /// Where position 0 of the line would be.
  T* origin(std::int64_t j) const { return data + j * stride + growth * (j * (j + 1) / 2); }
  std::int64_t first(std::int64_t j) const {
    return std::clamp<std::int64_t>(j - before, 0, length);
  }
  std::int64_t end(std::int64_t j) const { return std::min(j + after + 1, length); }

  /// Without the first `j` lines and positions.
  stored_lines from(std::int64_t j) const {
    return {origin(j) + j,
            count - j,
            std::max<std::int64_t>(length - j, 0),
            stride + growth * j,
            growth,
            before,
            after};
  }
};

/// Which products of stored lines with x are wanted.
struct line_uses {
  bool across;  ///< Position i gets the sum over the lines j of their element i times x[j].
  bool along;   ///< Position j gets line j's dot product with x.
  bool conjugates_across, conjugates_along;
};

enum class diagonal_use { none, stored, real, unit };

/// Adds outer products to the positions from `low` up to `high` of stored lines.
template <class T>
struct line_update {
  const stored_lines<T>& a;
  std::int64_t first_line, low, high;
  /// These start at `first_line` and at `low`. A second term's lie `pitch` further on.
  const T *of_lines, *of_positions;
  std::int64_t pitch;
  int terms;
  const bool* is_used;  ///< From `first_line` on.
};

/// Lines whose products are summed apart, so that threads can share them.
inline constexpr std::int64_t panel_lines = 64;

/// Sums, and the x of stored lines, are read and written in whole blocks of this size.
inline constexpr std::int64_t sum_block_bytes = 64;

/// The bytes of a column that `add_column_products` takes at most.
inline constexpr std::int64_t column_block_bytes = 32 << 10;

/// Its workspace, for each byte of a column that it is given.
template <class T>
inline constexpr std::int64_t column_workspace_factor = std::int64_t{5} * part_count<T>;

/// Level 2.
template <class T>
struct line_kernels {
  /// These add gemv's segments to `totals`, for A of m x n with contiguous rows, or columns.
  void (*add_row_products)(std::int64_t m, std::int64_t n, const T* a, std::int64_t stride,
                           bool conjugates, const T* x, T* totals);
  void (*add_column_products)(std::int64_t m, std::int64_t n, const T* a, std::int64_t stride,
                              bool conjugates, const T* x, T* totals, void* workspace);

  /// Adds the products of the lines from `first` up to `end` to `sums`, which starts at position
  /// `offset`, a multiple of the block.
  void (*multiply_panel)(const stored_lines<T>& a, std::int64_t first, std::int64_t end,
                         line_uses uses, diagonal_use diagonal, const T* x, T* sums,
                         std::int64_t offset);
  /// Finds the unknowns from `first`, a multiple of 4, up to `end`, with a triangle in one of the
  /// two uses. Both of its flags for conjugating agree.
  void (*solve)(const stored_lines<T>& a, std::int64_t first, std::int64_t end, line_uses uses,
                diagonal_use diagonal, T* x);

  /// `first` and `end` count from `first_line`. A row's own factor comes first in a product.
  using update_function = void(const line_update<T>& update, std::int64_t first, std::int64_t end);
  update_function *update_rows, *update_columns;
};

/// A lower triangle of at most `triangle_leaf_side`. Negative strides make an upper one so.
template <class T>
struct triangle_leaf {
  matrix_window<const T> a;
  std::int64_t side;
  bool conjugates, has_unit_diagonal;
};

template <class T>
constexpr std::size_t leaf_workspace_bytes(std::int64_t side) {
  const auto padded = static_cast<std::size_t>(round_up(side, 4));
  return padded *
         (std::size_t{2} * max_vector_bytes + sizeof(divisor<T>) + (padded + 4) / 2 * sizeof(T));
}

template <class T>
struct blas_kernels : vector_kernels<T>, line_kernels<T> {
  /// B = A B, and the solution of A X = B in B's place.
  using leaf_function = void(const triangle_leaf<T>& a, const matrix_window<T>& b,
                             std::int64_t columns, void* workspace);
  leaf_function *multiply_leaf, *solve_leaf;
};

using blas_kernel_set =
    std::tuple<blas_kernels<double>, blas_kernels<float>, blas_kernels<complex_number<double>>,
               blas_kernels<complex_number<float>>>;

extern const blas_kernel_set generic_blas_kernels, neon_blas_kernels, avx2_blas_kernels,
    avx512_blas_kernels;

inline const blas_kernel_set& blas_kernels_for([[maybe_unused]] instruction_set set) {
#if defined(__x86_64__)
  if (set == instruction_set::avx512) return avx512_blas_kernels;
  if (set == instruction_set::avx2) return avx2_blas_kernels;
#elif defined(__aarch64__)
  if (set == instruction_set::neon) return neon_blas_kernels;
#endif
  return generic_blas_kernels;
}

}  // namespace spanwise::detail::cpu
