// Level 2 along contiguous lines. A few lines are read together, a block of 64 bytes at a time. The
// block's numbers are the contract's lanes, so a position's lane does not depend on where its line
// starts.
#pragma once

#include "native/blas/cpu/blas_kernels.hpp"
#include "native/blas/cpu/simd_numbers.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class T>
class line_loops {
 public:
  SPANWISE_SIMD_TARGET static void add_row_products(std::int64_t m, std::int64_t n, const T* a,
                                                    std::int64_t stride, bool conjugates,
                                                    const T* numbers, T* totals) {
    const Real* const x = as_parts(numbers);
    const std::int64_t length = n * parts;
    mask in_tail[width];
    for (int v = 0; v < width; ++v) in_tail[v] = ops::before(length % block - v * lanes);
    for (std::int64_t row = 0; row < m; row += group) {
      // A short group repeats its last row.
      const Real* rows[group];
      for (int g = 0; g < group; ++g) rows[g] = as_parts(a + std::min(row + g, m - 1) * stride);
      for (std::int64_t first = 0; first < length; first += gemv_segment_length * parts) {
        const std::int64_t end = std::min(first + gemv_segment_length * parts, length);
        line_sums sums[group] = {};
        std::int64_t i = first;
        for (; i + block <= end; i += block) {
#pragma GCC unroll 16
          for (int s = 0; s < width * group; ++s) {
            const std::int64_t at = i + s / group * lanes;
            add(sums[s % group], s / group, ops::load(rows[s % group] + at), ops::load(x + at));
          }
        }
        if (i < end) {
#pragma GCC unroll 16
          for (int s = 0; s < width * group; ++s) {
            const int v = s / group;
            add(sums[s % group], v, ops::load_where(in_tail[v], rows[s % group] + i + v * lanes),
                ops::load_where(in_tail[v], x + i + v * lanes));
          }
        }
#pragma GCC unroll 4
        for (int g = 0; g < group; ++g)
          if (row + g < m) totals[row + g] = totals[row + g] + fold(sums[g], conjugates);
      }
    }
  }

  static void multiply_panel(const stored_lines<T>& a, std::int64_t first, std::int64_t end,
                             line_uses uses, diagonal_use diagonal, const T* x, T* sums,
                             std::int64_t offset) {
    // As in the reference, a triangular product leaves out a column whose factor is zero.
    const bool skips = !uses.along && diagonal != diagonal_use::none;
    const auto multiply =
        has_short_lines(a) ? (skips ? multiply_lines<true, true> : multiply_lines<true, false>)
                           : (skips ? multiply_lines<false, true> : multiply_lines<false, false>);
    multiply(a, first, end, uses, diagonal, x, sums, offset);
  }

  static void solve(const stored_lines<T>& a, std::int64_t first, std::int64_t end, line_uses uses,
                    diagonal_use diagonal, T* x) {
    const auto run = has_short_lines(a)
                         ? (uses.across ? substitute<true, true> : substitute<true, false>)
                         : (uses.across ? substitute<false, true> : substitute<false, false>);
    run(a, first, end, uses, diagonal, x);
  }

 private:
  using ops = simd_numbers<Isa, T>;
  using vector = typename ops::vector;
  using mask = typename ops::mask;
  using Real = part_t<T>;
  static constexpr std::int64_t lanes = ops::lanes, parts = ops::parts;
  static constexpr std::int64_t block = gemv_lanes<T> * parts;
  static_assert(block * sizeof(Real) == sum_block_bytes);
  static constexpr int width = block / lanes;
  /// Lines whose sums fit in registers together.
  static constexpr int group = std::min<int>(4, (width > 2 ? 16 : 8) / (width * parts));

  struct line {
    const T* origin;
    std::int64_t first, end;
    T factor;  ///< For the use across.
  };

  struct line_sums {
    vector values[parts][width];
  };

  template <bool IsNarrow, bool SkipsZeros>
  SPANWISE_SIMD_TARGET static void multiply_lines(const stored_lines<T>& a, std::int64_t first,
                                                  std::int64_t end, line_uses uses,
                                                  diagonal_use diagonal, const T* x, T* sums,
                                                  std::int64_t offset) {
    T dots[panel_lines + group];
    for (std::int64_t j = first; IsNarrow && j < end; ++j) {
      if (SkipsZeros && x[j] == T{}) continue;
      const line own{a.origin(j), a.first(j), a.end(j), uses.across ? x[j] : T{}};
      if (uses.across) add_short(own, uses, sums, offset);
      if (uses.along) dots[j - first] = short_dot(own, uses, x);
    }
    for (std::int64_t j = first; !IsNarrow && j < end;) {
      T* const own_dots = dots + (j - first);
      line lines[group];
#pragma GCC unroll 4
      for (int g = 0; g < group; ++g, ++j) {
        while (SkipsZeros && j < end && x[j] == T{}) ++j;
        lines[g] = j >= end ? line{a.data, 0, 0, {}}
                            : line{a.origin(j), a.first(j), a.end(j), uses.across ? x[j] : T{}};
      }
      (!uses.along   ? sweep<true, false>
       : uses.across ? sweep<true, true>
                     : sweep<false, true>)(lines, uses, x, sums, offset, own_dots);
    }
    if (!uses.along && diagonal == diagonal_use::none) return;
    SPANWISE_SCALAR_LOOP
    for (std::int64_t j = first; j < end; ++j) {
      if (SkipsZeros && x[j] == T{}) continue;
      T& sum = sums[j - offset];
      if (uses.along) sum = sum + dots[j - first];
      if (diagonal == diagonal_use::unit) sum = sum + x[j];
      if (diagonal == diagonal_use::real) sum = multiply_add(real_part(a.origin(j)[j]), x[j], sum);
      if (diagonal == diagonal_use::stored)
        sum = multiply_add(x[j], conjugate_if(uses.conjugates_across, a.origin(j)[j]), sum);
    }
  }

  /// Takes the unknowns in fours. Scalar steps deal with the square of the matrix that those share,
  /// and a sweep with the rest of their lines.
  template <bool IsNarrow, bool Across>
  SPANWISE_SIMD_TARGET static void substitute(const stored_lines<T>& a, std::int64_t low,
                                              std::int64_t high, line_uses uses,
                                              diagonal_use diagonal, T* x) {
    constexpr std::int64_t side = 4;
    const bool lines_lie_after = a.before < 0, goes_forward = lines_lie_after == Across;
    const bool conjugates = uses.conjugates_across;
    const std::int64_t squares = divide_up(high - low, side), way = goes_forward ? 1 : -1;
    for (std::int64_t turn = 0; turn < squares; ++turn) {
      const std::int64_t first = low + (goes_forward ? turn : squares - 1 - turn) * side;
      const std::int64_t end = std::min(first + side, high), size = end - first;
      const std::int64_t start = goes_forward ? first : end - 1;
      line lines[side];
      T dots[side];
      bool is_skipped[side];
      for (std::int64_t g = 0, j = start; g < side; ++g, j += way) {
        lines[g] = g >= size         ? line{a.data, 0, 0, {}}
                   : lines_lie_after ? line{a.origin(j), end, a.end(j), {}}
                                     : line{a.origin(j), a.first(j), first, {}};
      }
      for (std::int64_t g = 0; !Across && IsNarrow && g < size; ++g)
        dots[g] = short_dot(lines[g], uses, x);
      for (std::int64_t g = 0; !Across && !IsNarrow && g < size; g += group)
        sweep<false, true>(lines + g, uses, x, nullptr, 0, dots + g);
      SPANWISE_SCALAR_LOOP
      for (std::int64_t g = 0, j = start; g < size; ++g, j += way) {
        T t = Across ? x[j] : x[j] + -dots[g];
        SPANWISE_SCALAR_LOOP
        for (std::int64_t h = std::max<std::int64_t>(g - std::max(a.before, a.after), 0); h < g;
             ++h) {
          if (Across && is_skipped[h]) continue;
          const T element = Across ? lines[h].origin[j] : lines[g].origin[start + h * way];
          t = multiply_add(lines[h].factor, conjugate_if(conjugates, element), t);
        }
        // As in the reference, a zero is not divided, and its column is left out.
        is_skipped[g] = Across && t == T{};
        if (is_skipped[g])
          lines[g].first = lines[g].end = 0;
        else if (diagonal != diagonal_use::unit)
          t = divisor<T>::of(conjugate_if(conjugates, lines[g].origin[j])).divide(t);
        x[j] = t;
        lines[g].factor = -t;
      }
      for (std::int64_t g = 0; Across && IsNarrow && g < size; ++g) add_short(lines[g], uses, x, 0);
      for (std::int64_t g = 0; Across && !IsNarrow && g < size; g += group)
        sweep<true, false>(lines + g, uses, nullptr, x, 0, nullptr);
    }
  }

  SPANWISE_SIMD_INLINE void add(line_sums& sums, int v, vector a, vector x) {
    sums.values[0][v] = Isa::fma(a, x, sums.values[0][v]);
    if constexpr (is_complex<T>)
      sums.values[1][v] = Isa::fma(ops::template exchange<1>(a), x, sums.values[1][v]);
  }

  SPANWISE_SIMD_INLINE T fold(line_sums& sums, bool conjugates) {
    product_sums<T> total;
#pragma GCC unroll 2
    for (int p = 0; p < parts; ++p) {
      const vector folded = ops::fold(ops::template fold_vectors<width>(sums.values[p]));
      for (int part = 0; part < parts; ++part) total.values[p * parts + part] = folded[part];
    }
    return total_of<T>(total, conjugates);
  }

  /// For these, a sweep's masks would cost more than its arithmetic.
  static bool has_short_lines(const stored_lines<T>& a) {
    constexpr std::int64_t most = std::min(gemv_lanes<T>, 8);
    return a.length <= most || a.before < most - a.after;
  }

  SPANWISE_SIMD_INLINE void add_short(const line& own, line_uses uses, T* sums,
                                      std::int64_t offset) {
    SPANWISE_SCALAR_LOOP
    for (std::int64_t i = own.first; i < own.end; ++i) {
      T& sum = sums[i - offset];
      sum = multiply_add(own.factor, conjugate_if(uses.conjugates_across, own.origin[i]), sum);
    }
  }

  /// Turning the lanes round changes no pair of the fold, so the line may start at lane 0.
  SPANWISE_SIMD_INLINE T short_dot(const line& own, line_uses uses, const T* x) {
    if (own.first >= own.end) return {};
    line_sums sums = {};
#pragma GCC unroll 4
    for (int v = 0; v < width; ++v) {
      const mask inside = ops::before((own.end - own.first) * parts - v * lanes);
      add(sums, v, ops::load_where(inside, as_parts(own.origin + own.first) + v * lanes),
          ops::load_where(inside, as_parts(x + own.first) + v * lanes));
    }
    return T{} + fold(sums, uses.conjugates_along);
  }

  /// Reads a group of lines once, for either use or both. `across` starts at position `offset`.
  template <bool Across, bool Along>
  SPANWISE_SIMD_TARGET __attribute__((noinline)) static void sweep(const line* lines,
                                                                   line_uses uses, const T* numbers,
                                                                   T* across, std::int64_t offset,
                                                                   T* dots) {
    const Real* const x = as_parts(numbers);
    Real* const t = as_parts(across);
    const Real* from[group];
    typename ops::factor factors[group];
    // In reals: the positions that any line has, and those that all have.
    std::int64_t first = INT64_MAX, end = 0, common_first = 0, common_end = INT64_MAX;
#pragma GCC unroll 4
    for (int g = 0; g < group; ++g) {
      from[g] = as_parts(lines[g].origin);
      if constexpr (Across) factors[g] = ops::factor_of(lines[g].factor, uses.conjugates_across);
      common_first = std::max(common_first, lines[g].first * parts);
      common_end = std::min(common_end, lines[g].end * parts);
      if (lines[g].first >= lines[g].end) continue;
      first = std::min(first, lines[g].first * parts);
      end = std::max(end, lines[g].end * parts);
    }
    offset *= parts;

    line_sums sums[group] = {};
    for (std::int64_t i = first & -block; i < end;) {
      // Masks count from `base`, and only so far that a lane can hold the count.
      constexpr std::int64_t reach = 1 << 30;
      const std::int64_t base = i, stop = std::min(end, base + reach);
      mask firsts[group], ends[group];
#pragma GCC unroll 4
      for (int g = 0; g < group; ++g) {
        firsts[g] = mask{} + static_cast<ops::word>(
                                 std::clamp(lines[g].first * parts - base, -reach, reach));
        ends[g] =
            mask{} + static_cast<ops::word>(std::clamp(lines[g].end * parts - base, -reach, reach));
      }
      while (i < stop) {
        if (i >= common_first && i + block <= common_end) {
          for (; i + block <= common_end; i += block) {
#pragma GCC unroll 4
            for (int v = 0; v < width; ++v) {
              const std::int64_t at = i + v * lanes;
              vector own = Across ? ops::load(t + (at - offset)) : vector{};
              const vector other = Along ? ops::load(x + at) : vector{};
#pragma GCC unroll 4
              for (int g = 0; g < group; ++g) {
                const vector values = ops::load(from[g] + at);
                if constexpr (Across) own = ops::multiply_add(factors[g], values, own);
                if constexpr (Along) add(sums[g], v, values, other);
              }
              if constexpr (Across) ops::store(t + (at - offset), own);
            }
          }
          continue;
        }
#pragma GCC unroll 4
        for (int v = 0; v < width; ++v) {
          const std::int64_t at = i + v * lanes;
          if (at >= end || at + lanes <= first) continue;
          vector own = Across ? ops::load(t + (at - offset)) : vector{};
          const vector other = Along ? ops::load(x + at) : vector{};
          const mask here = ops::positions(at - base);
#pragma GCC unroll 4
          for (int g = 0; g < group; ++g) {
            const mask inside = (here >= firsts[g]) & (here < ends[g]);
            const vector values = ops::load_where(inside, from[g] + at);
            if constexpr (Across)
              own = inside ? ops::multiply_add(factors[g], ops::nan_outside(inside, values), own)
                           : own;
            if constexpr (Along) add(sums[g], v, values, inside ? other : vector{});
          }
          if constexpr (Across) ops::store(t + (at - offset), own);
        }
        i += block;
      }
    }
    if constexpr (Along) {
      // Adding +0 hides the sign of a zero, which the padding may have changed.
#pragma GCC unroll 4
      for (int g = 0; g < group; ++g) dots[g] = T{} + fold(sums[g], uses.conjugates_along);
    }
  }
};

}  // namespace spanwise::detail::cpu
