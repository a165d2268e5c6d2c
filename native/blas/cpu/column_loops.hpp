// gemv for a matrix with contiguous columns. A vector holds one of the contract's lanes for several
// rows, so a lane is a chain over every eighth column or so.
#pragma once

#include "native/blas/cpu/blas_kernels.hpp"
#include "native/blas/cpu/simd_numbers.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class T>
class column_loops {
 public:
  SPANWISE_SIMD_TARGET static void add_column_products(std::int64_t m, std::int64_t n, const T* a,
                                                       std::int64_t stride, bool conjugates,
                                                       const T* x, T* totals, void* workspace) {
    const std::int64_t length = m * parts, in_strips = length & -strip;
    for (std::int64_t first = 0; first < n; first += gemv_segment_length) {
      const segment part{as_parts(a + first * stride), stride * parts, as_parts(x + first),
                         std::min(gemv_segment_length, n - first), conjugates};
      if (in_strips > 0)
        add_strips(part, in_strips, as_parts(totals), static_cast<Real*>(workspace));
      std::int64_t i = in_strips;
      for (; i + lanes <= length; i += lanes) add_vector<false>(part, i, lanes, as_parts(totals));
      if (i < length) add_vector<true>(part, i, length - i, as_parts(totals));
    }
  }

 private:
  using ops = simd_numbers<Isa, T>;
  using vector = typename ops::vector;
  using Real = part_t<T>;
  static constexpr std::int64_t lanes = ops::lanes, parts = ops::parts;
  static constexpr std::int64_t chains = gemv_lanes<T>;
  /// Sums in registers. A complex vector has two: times x's real part, and its imaginary part.
  static constexpr int held = 8;
  static constexpr std::int64_t strip = held / parts * lanes, line = 64 / sizeof(Real);

  /// Its stride counts reals.
  struct segment {
    const Real* a;
    std::int64_t stride;
    const Real* x;
    std::int64_t columns;
    bool conjugates;
  };

  SPANWISE_SIMD_INLINE vector total_of(const vector* sums, [[maybe_unused]] bool conjugates) {
    if constexpr (is_complex<T>) {
      return ops::negate(ops::signs(false, conjugates), sums[0]) +
             ops::negate(ops::signs(!conjugates, false), ops::template exchange<1>(sums[1]));
    } else {
      return sums[0];
    }
  }

  /// Takes the lanes in the order in which the fold pairs them, so that each is added to the sums
  /// that wait for it as soon as it ends. Level d of the workspace holds the sum of 2^d lanes.
  SPANWISE_SIMD_TARGET static void add_strips(const segment given, std::int64_t length,
                                              Real* totals, Real* workspace) {
    static constexpr unsigned char reversed[16] = {0, 8, 4, 12, 2, 10, 6, 14,
                                                   1, 9, 5, 13, 3, 11, 7, 15};
    // Lanes with no column would add +0.
    const auto used = std::bit_ceil(static_cast<unsigned>(std::min(given.columns, chains)));
    // Columns that are read together. On a Zen 3, memory delivers six long ones faster than eight.
    const bool is_long = length * sizeof(Real) > 4096;
    const std::int64_t streams = is_long ? 6 : 8;
    const std::int64_t level = length * parts;
    for (unsigned turn = 0; turn < used; ++turn) {
      const int merges = std::countr_one(turn);
      Real* const own = workspace + merges * level;
      const std::int64_t lane = reversed[turn] * used / 16;
      for (std::int64_t first = lane;; first += streams * chains) {
        const std::int64_t end = std::min(first + streams * chains, given.columns);
        const bool ends_lane = end == given.columns;
        for (std::int64_t i = 0; i < length; i += strip) {
          vector sums[held] = {};
          if (first != lane) {
#pragma GCC unroll 8
            for (int s = 0; s < held; ++s) sums[s] = ops::load(own + i * parts + s * lanes);
          }
          const Real* column = given.a + first * given.stride + i;
#pragma GCC unroll 1
          for (std::int64_t j = first; j < end; j += chains, column += chains * given.stride) {
#pragma GCC unroll 8
            for (int s = 0; s < held; ++s) {
              sums[s] = Isa::fma(ops::load(column + s / parts * lanes),
                                 ops::broadcast(given.x[j * parts + s % parts]), sums[s]);
            }
            // Complex columns take turns too quickly for the processor's own prefetchers.
            for (std::int64_t at = 0; is_complex<T> && is_long && at < strip; at += line)
              __builtin_prefetch(column + 8 * line + at);
          }
#pragma GCC unroll 1
          for (int d = 0; ends_lane && d < merges; ++d) {
#pragma GCC unroll 8
            for (int s = 0; s < held; ++s)
              sums[s] += ops::load(workspace + d * level + i * parts + s * lanes);
          }
          if (ends_lane && turn + 1 == used) {
#pragma GCC unroll 8
            for (int s = 0; s < held; s += parts) {
              Real* const to = totals + i + s / parts * lanes;
              ops::store(to, ops::load(to) + total_of(sums + s, given.conjugates));
            }
          } else {
#pragma GCC unroll 8
            for (int s = 0; s < held; ++s) ops::store(own + i * parts + s * lanes, sums[s]);
          }
        }
        if (ends_lane) break;
      }
    }
  }

  /// For the rows that fill no strip, the lanes themselves are in registers. If they are too many,
  /// the even ones go first: the fold's last step adds the odd ones to those.
  template <bool IsShort>
  SPANWISE_SIMD_INLINE void add_vector(const segment& given, std::int64_t i, std::int64_t length,
                                       Real* totals) {
    constexpr int own_chains = held / parts, turns = chains / own_chains;
    vector folded[parts] = {};
#pragma GCC unroll 1
    for (int turn = 0; turn < turns; ++turn) {
      vector sums[parts][own_chains] = {};
      const Real* column = given.a + turn * given.stride + i;
      for (std::int64_t j = turn; j < given.columns;) {
#pragma GCC unroll 8
        for (int c = 0; c < own_chains; ++c, j += turns, column += turns * given.stride) {
          if (j >= given.columns) break;
          const vector values = IsShort ? ops::load(column, 1, length) : ops::load(column);
          for (int p = 0; p < parts; ++p)
            sums[p][c] = Isa::fma(values, ops::broadcast(given.x[j * parts + p]), sums[p][c]);
        }
      }
      for (int p = 0; p < parts; ++p) folded[p] += ops::template fold_vectors<own_chains>(sums[p]);
    }
    ops::store(totals + i, ops::load(totals + i) + total_of(folded, given.conjugates));
  }
};

}  // namespace spanwise::detail::cpu
