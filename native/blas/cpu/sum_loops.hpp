// One tile of a reduction, in the order that a launch's reductions have: eight runs of 32 lanes,
// which are then folded in halves.
#pragma once

#include "native/blas/cpu/blas_kernels.hpp"
#include "native/blas/cpu/simd_numbers.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class T>
class sum_loops {
  using ops = simd_numbers<Isa, T>;
  using vector = typename ops::vector;
  using Real = part_t<T>;
  static constexpr std::int64_t lanes = ops::lanes, parts = ops::parts;

 public:
  SPANWISE_SIMD_TARGET static product_sums<T> sum_products(std::int64_t n, const T* x, const T* y) {
    return sum<products>(n, as_parts(x), as_parts(y));
  }
  SPANWISE_SIMD_TARGET static several_sums<Real, 1> sum_magnitudes(std::int64_t n, const Real* x) {
    return sum<magnitudes>(n, x, x);
  }
  SPANWISE_SIMD_TARGET static several_sums<Real, 3> sum_squares(std::int64_t n, const Real* x) {
    return sum<scaled_squares>(n, x, x);
  }

  SPANWISE_SIMD_TARGET static Real largest(std::int64_t n, const T* numbers) {
    constexpr int chains = 4;
    const Real* const x = as_parts(numbers);
    vector best[chains] = {};
    std::int64_t i = 0;
    for (; i + chains * lanes <= n * parts; i += chains * lanes) {
#pragma GCC unroll 4
      for (int v = 0; v < chains; ++v) raise(best[v], size(ops::load(x + i + v * lanes)));
    }
    for (; i < n * parts; i += lanes)
      raise(best[0], size(ops::load_where(ops::before(n * parts - i), x + i)));
    for (int v = 1; v < chains; ++v) raise(best[0], best[v]);
    Real result = 0;
    for (int lane = 0; lane < lanes; ++lane)
      result = best[0][lane] > result ? best[0][lane] : result;
    return result;
  }

 private:
  // Each kind of term adds to `count` sums. Zeros, which stand in past the end, add nothing.
  struct products {
    static constexpr int count = parts;
    SPANWISE_SIMD_INLINE void add(vector x, vector y, vector* sums) {
      sums[0] += x * y;
      if constexpr (is_complex<T>) sums[1] += ops::template exchange<1>(x) * y;
    }
  };
  struct magnitudes {
    static constexpr int count = 1;
    SPANWISE_SIMD_INLINE void add(vector x, vector, vector* sums) { sums[0] += ops::magnitude(x); }
  };
  struct scaled_squares {
    static constexpr int count = 3;
    SPANWISE_SIMD_INLINE void add(vector x, vector, vector* sums) {
      constexpr Real limit = squares<Real>::limit, scale = squares<Real>::scale;
      const vector size = ops::magnitude(x), zero{};
      const auto is_small = size<1 / limit, is_large = size> limit;
      const vector moved = size * (is_small   ? ops::broadcast(scale)
                                   : is_large ? ops::broadcast(1 / scale)
                                              : ops::broadcast(1));
      const vector square = moved * moved;
      sums[0] += is_small ? square : zero;
      sums[1] += (is_small | is_large) ? zero : square;
      sums[2] += is_large ? square : zero;
    }
  };

  template <class Term>
  SPANWISE_SIMD_INLINE auto sum(std::int64_t n, const Real* x, const Real* y) {
    if constexpr (Term::count == 1 && 32 / lanes <= 4)
      if (n == 2048) return sum_runs_abreast<Term>(x, y);
    return n <= 32 ? sum_one_round<Term>(n, x, y) : sum_runs<Term>(n, x, y);
  }

  /// For the usual tile, of eight rounds to a run. Where a round is only a few vectors, one run
  /// alone would wait for its own additions.
  template <class Term>
  SPANWISE_SIMD_INLINE several_sums<Real, 1> sum_runs_abreast(const Real* x, const Real* y) {
    constexpr std::int64_t width = 32 / lanes, run = 8 * width, held = 4;
    vector sums[8 * width] = {};
#pragma GCC unroll 8
    for (std::int64_t first = 0; first < 8 * width; first += held) {
#pragma GCC unroll 8
      for (std::int64_t round = 0; round < run; round += width) {
#pragma GCC unroll 4
        for (std::int64_t s = first; s < first + held; ++s) {
          const std::int64_t at = (s / width * run + round + s % width) * lanes;
          Term::add(ops::load(x + at), ops::load(y + at), sums + s);
        }
      }
    }
    return {ops::fold(ops::template fold_vectors<8 * width>(sums))[0]};
  }

  /// Each lane has at most one term, so a short call needs only the fold.
  template <class Term>
  SPANWISE_SIMD_INLINE auto sum_one_round(std::int64_t n, const Real* x, const Real* y) {
    vector sums[Term::count];
    fold_terms<Term, 32 * parts / lanes>(n * parts, x, y, lanes, sums);
    several_sums<Real, Term::count * parts> total;
#pragma GCC unroll 3
    for (int s = 0; s < Term::count; ++s) {
      const vector folded = ops::fold(sums[s]);
      for (int part = 0; part < parts; ++part) total.values[s * parts + part] = folded[part];
    }
    return total;
  }

  /// Folds the terms of `Count` vectors that lie `step` apart. Those past `length` would add +0.
  template <class Term, int Count>
  SPANWISE_SIMD_INLINE void fold_terms(std::int64_t length, const Real* x, const Real* y,
                                       std::int64_t step, vector* sums) {
    if constexpr (Count == 1) {
      std::fill_n(sums, Term::count, vector{});
      const auto inside = ops::before(length);
      Term::add(ops::load_where(inside, x), ops::load_where(inside, y), sums);
    } else {
      fold_terms<Term, Count / 2>(length, x, y, 2 * step, sums);
      if (length <= step) return;
      vector odd[Term::count];
      fold_terms<Term, Count / 2>(length - step, x + step, y + step, 2 * step, odd);
      for (int s = 0; s < Term::count; ++s) sums[s] += odd[s];
    }
  }

  template <class Term>
  SPANWISE_SIMD_TARGET __attribute__((noinline)) static auto sum_runs(std::int64_t n, const Real* x,
                                                                      const Real* y) {
    constexpr std::int64_t round = 32 * parts;
    constexpr int width = round / lanes;
    // As many of a round's vectors as have room for their sums in registers.
    constexpr int pairs = Isa::vector_bytes == 64 ? 8 : 4;
    constexpr int group = std::min(width, Term::count == 1 ? 8 : Term::count == 2 ? pairs : 2);
    constexpr int held = group * Term::count;
    const std::int64_t length = n * parts, run = divide_up(n, 256) * round;

    // The fold's first step adds run r + 4 to run r, so four are kept.
    vector runs[4][Term::count][width];
    int used = 0;
    for (std::int64_t first = 0; first < length || used == 0; first += run, ++used) {
      const std::int64_t end = std::min(first + run, length);
      std::int64_t ahead = end;
      auto& kept = runs[used % 4];
#pragma GCC unroll 1
      for (int start = 0; start < width; start += group) {
        vector sums[group][Term::count] = {};
        std::int64_t i = first + start * lanes;
#pragma GCC unroll 1
        for (; i + group * lanes <= end; i += round, ahead += group * lanes) {
#pragma GCC unroll 8
          for (int v = 0; v < group; ++v) {
            const std::int64_t at = i + v * lanes;
            // The prefetchers do not follow a run that is read in several passes.
            if (group < width && v * lanes * sizeof(Real) % 64 == 0) {
              __builtin_prefetch(x + ahead + v * lanes);
              if constexpr (Term::count == 2) __builtin_prefetch(y + ahead + v * lanes);
            }
            Term::add(ops::load(x + at), ops::load(y + at), sums[v]);
          }
        }
#pragma GCC unroll 8
        for (int v = 0; v < group; ++v, i += lanes) {
          if (i >= end) break;
          const auto inside = ops::before(end - i);
          Term::add(ops::load_where(inside, x + i), ops::load_where(inside, y + i), sums[v]);
        }
        if (used >= 4) {
#pragma GCC unroll 16
          for (int s = 0; s < held; ++s)
            sums[s % group][s / group] += kept[s / group][start + s % group];
        }
#pragma GCC unroll 16
        for (int s = 0; s < held; ++s)
          kept[s / group][start + s % group] = sums[s % group][s / group];
      }
    }

    several_sums<Real, Term::count * parts> total;
#pragma GCC unroll 3
    for (int s = 0; s < Term::count; ++s) {
      // An unused run would add +0, which changes nothing.
      vector all[width];
#pragma GCC unroll 32
      for (int v = 0; v < width; ++v) all[v] = runs[0][s][v];
      if (used > 2) {
#pragma GCC unroll 32
        for (int v = 0; v < width; ++v) all[v] += runs[2][s][v];
      }
      if (used > 3) {
#pragma GCC unroll 32
        for (int v = 0; v < width; ++v) all[v] += runs[1][s][v] + runs[3][s][v];
      } else if (used > 1) {
#pragma GCC unroll 32
        for (int v = 0; v < width; ++v) all[v] += runs[1][s][v];
      }
      const vector folded = ops::fold(ops::template fold_vectors<width>(all));
      for (int part = 0; part < parts; ++part) total.values[s * parts + part] = folded[part];
    }
    return total;
  }

  SPANWISE_SIMD_INLINE vector size(vector values) {
    const vector sizes = ops::magnitude(values);
    return is_complex<T> ? sizes + ops::template exchange<1>(sizes) : sizes;
  }
  SPANWISE_SIMD_INLINE void raise(vector& best, vector other) {
    best = other > best ? other : best;
  }
};

}  // namespace spanwise::detail::cpu
