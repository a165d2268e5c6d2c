// What the CPU GEMM needs from an instruction set, and what its planner and its loops agree on.
#pragma once

#include <bit>
#include <cstdint>

#include <spanwise/detail/contract/complex_number.hpp>
#include <spanwise/detail/contract/gemm_problem.hpp>
#include <spanwise/detail/contract/instruction_set.hpp>

namespace spanwise::detail::cpu {

/// A tile is the part of C whose sums fit in registers: this many rows of a few vectors each.
inline constexpr int tile_rows = 6;
inline constexpr int max_tile_vectors = 4;
inline constexpr int max_vector_bytes = 64;

/// Rows of A that are packed at once: whole tiles, and whole cache lines of a transposed A.
inline constexpr std::int64_t strip_rows = 48;

/// A matrix whose size is given separately. Strides count elements.
template <class T>
struct matrix_window {
  T* data;
  std::int64_t row_stride, column_stride;
};

/// Where `pack` puts element (i, j), with w the tile's width:
/// data[j / w * panel_stride + i * row_stride + j % w].
template <class Real>
struct packed_panels {
  Real* data;
  std::int64_t row_stride, panel_stride;
};

/// What turns a tile of totals into elements of C.
template <class Real>
struct tile_output {
  matrix_window<void> c;
  matrix_window<const Real> bias;  ///< One stride is 0. Null data for no bias.
  Real alpha, beta;
};

/// The ends of a complex product. Sizes count complex numbers.
template <class Real>
struct complex_kernels {
  using number = complex_number<Real>;
  using pack_function = void(const matrix_window<const number>& from, bool conjugates,
                             std::int64_t rows, std::int64_t columns,
                             const packed_panels<Real>& to);

  pack_function* pack_a;  ///< Makes a plain row of real parts, and one of imaginary parts, of each.
  pack_function* pack_b;  ///< Makes panels in which the parts alternate.
  void (*finish)(const Real* totals, int rows, int columns, const matrix_window<number>& c,
                 number alpha, number beta);
};

template <class Real>
struct gemm_kernels {
  /// Continues a tile's fma chains over `depth` more values of k, starting from `from`, or from
  /// zero if that is null. Rows of A and of B are contiguous; tiles of sums are dense.
  using multiply_function = void(std::int64_t depth, const Real* a, std::int64_t a_row_stride,
                                 const Real* b, std::int64_t b_row_stride, const Real* from,
                                 Real* to);
  /// Widens and copies a matrix, filling the last vector of each row with quiet NaN.
  using pack_function = void(const matrix_window<const void>& from, std::int64_t rows,
                             std::int64_t columns, const packed_panels<Real>& to);
  using finish_function = void(const Real* totals, int rows, int columns,
                               const tile_output<Real>& output);

  multiply_function* multiply[tile_rows][max_tile_vectors];  ///< By rows - 1 and vectors - 1.
  pack_function* pack[4];                                    ///< By the element_type of the input.
  finish_function* finish[4];                                ///< By the element_type of C.
  complex_kernels<Real> complex;
};

struct gemm_kernel_set {
  const char* packed_name;
  const char* direct_name;
  int vector_bytes, tile_vectors;
  gemm_kernels<double> f64;
  gemm_kernels<float> f32;
};

extern const gemm_kernel_set generic_kernels, neon_kernels, avx2_kernels, avx512_kernels;

inline const gemm_kernel_set& kernels_for([[maybe_unused]] instruction_set set) {
#if defined(__x86_64__)
  if (set == instruction_set::avx512) return avx512_kernels;
  if (set == instruction_set::avx2) return avx2_kernels;
#elif defined(__aarch64__)
  if (set == instruction_set::neon) return neon_kernels;
#endif
  return generic_kernels;
}

constexpr std::int64_t divide_up(std::int64_t value, std::int64_t step) {
  return (value + step - 1) / step;
}
/// `value / power_of_two`, where a division would show in a small product.
constexpr std::int64_t whole(std::int64_t value, std::int64_t power_of_two) {
  return value >> std::countr_zero(static_cast<std::uint64_t>(power_of_two));
}
constexpr std::int64_t round_up(std::int64_t value, std::int64_t step) {
  return divide_up(value, step) * step;
}

/// Whole vectors, and an odd number of cache lines so that a tile's rows fall in different sets.
constexpr std::int64_t packed_a_row_stride(std::int64_t depth, std::int64_t real_bytes) {
  return (divide_up(depth * real_bytes, max_vector_bytes) | 1) *
         whole(max_vector_bytes, real_bytes);
}

}  // namespace spanwise::detail::cpu
