// A thread's share of a team's tile of C: how it grows in registers, and how it reaches C.
#pragma once

#include <spanwise/launch_teams.hpp>
#include <spanwise/offload/matrix_units.hpp>

#include "offload/blas/operands.hpp"
#include "offload/blas/tuning.hpp"
#include "offload/hardware_fma.hpp"

namespace spanwise::detail::portable_kernels {

template <tuning Tuning, class Real>
struct thread_tile {
  static constexpr int run = Tuning.run, rows = Tuning.thread_m, columns = Tuning.thread_n;

  // NVIDIA's shared memory serves a vector load in half the time if each thread shares its address
  // with the one 1 or 2 away. So the lowest bits of a thread's number count rows, and the next
  // columns.
  static constexpr index_t row_of(index_t thread) {
    return thread / (index_t{Tuning.sharers} * Tuning.team_n) * Tuning.sharers +
           thread % Tuning.sharers;
  }
  static constexpr index_t column_of(index_t thread) {
    return thread / Tuning.sharers % Tuning.team_n;
  }

  /// Spare packets in each line of a slab, as the matrix units read four lines at once.
  static constexpr int padding = Tuning.sharers == 4 ? 2 : 0;

  static constexpr bool suits_matrix_units = Tuning.sharers == 4;
  static constexpr bool uses_matrix_units = gpu::has_f64_matrix_units && suits_matrix_units;

  /// Adds the products of two slabs, which are indexed by k, and by m or n.
  SPANWISE_DETAIL_INLINE void accumulate(auto left, auto right, index_t thread) {
    if constexpr (uses_matrix_units) return accumulate_on_matrix_units(left, right, thread);
    with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
      thread_tile own = *this;
      SPANWISE_DETAIL_UNROLL_ON_GPU
      for (int l = 0; l < Tuning.depth; ++l) own.add(factors(left, right, l, thread));
      *this = own;
    });
  }

  /// The same for deep slabs, of which only zeros follow the first `length` values of k. A small
  /// tile has too little arithmetic to hide a load, and ptxas moves each load next to its use
  /// unless a turn of the loop lies between them.
  SPANWISE_DETAIL_INLINE void accumulate(auto left, auto right, int length, index_t thread) {
    constexpr int ahead = 64 / sizeof(Real);
    with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
      thread_tile own = *this;
      factors held[ahead];
      SPANWISE_DETAIL_UNROLL_ON_GPU
      for (int i = 0; i < ahead; ++i) held[i] = {left, right, i, thread};
      for (int next = ahead; next < length; next += ahead) {
        SPANWISE_DETAIL_UNROLL_ON_GPU
        for (int i = 0; i < ahead; ++i) {
          own.add(held[i]);
          held[i] = {left, right, next + i, thread};
        }
      }
      SPANWISE_DETAIL_UNROLL_ON_GPU
      for (int i = 0; i < ahead; ++i) own.add(held[i]);
      *this = own;
    });
  }

  /// A wider band would not fit beside the slabs in the 63 KiB of scratch that every GPU offers.
  static constexpr int band_width = smaller(Tuning.tile_n(), 64);

  /// The scratch that `write` needs: one run of every thread's rows.
  static constexpr auto band() {
    return uncleared(scratch<Real, Tuning.team_m * run, band_width>());
  }

  /// Writes the team's tiles to `out`, a band at a time, so that neighbouring threads store
  /// neighbouring elements. `left_edge` is the column of C at which `out` starts.
  template <int FirstColumn = 0>
  SPANWISE_DETAIL_INLINE static void write(auto& team, auto tiles, auto staged, auto out, auto bias,
                                           epilogue<Real> finish, index_t left_edge) {
    constexpr index_t height = index_t{Tuning.team_m} * run, across = 32;
    constexpr index_t down = Tuning.threads() / across;
    constexpr int own_columns = band_width / Tuning.team_n;
    const auto by_thread =
        slices<0, 4, 1>(staged.reshaped(Tuning.team_m / Tuning.sharers, Tuning.sharers, run,
                                        own_columns / run, Tuning.team_n, run));
    SPANWISE_DETAIL_UNROLL_ON_GPU
    for (int band = 0; band < rows / run; ++band) {
      const index_t top = band * height;
      if (top >= out.extent(0)) break;
      team.phase(args(overwrite(by_thread), read(tiles)),
                 [band](auto, auto to, const thread_tile& own) SPANWISE_DETAIL_INLINE {
                   SPANWISE_DETAIL_UNROLL_ON_GPU
                   for (int i = 0; i < run; ++i)
                     for (int j = 0; j < own_columns; ++j)
                       to(i, j / run, j % run) = own.sums[band * run + i][FirstColumn + j];
                 });
      const auto lines = out.part({top, smaller(top + height, out.extent(0))}, all);
      team.phase(args(update(strided(lines, {down, across})), read(staged), read(bias)),
                 [=](point<2> at, auto own, auto totals, auto offsets) SPANWISE_DETAIL_INLINE {
                   for (index_t i = 0; i < own.extent(0); ++i) {
                     SPANWISE_DETAIL_UNROLL_ON_GPU
                     for (index_t j = 0; j < band_width / across; ++j) {
                       const index_t column = at[1] + j * across;
                       if (j < own.extent(1))
                         finish.store(own(i, j), Real{0} + totals(at[0] + i * down, column),
                                      offsets, left_edge + column);
                     }
                   }
                 });
    }
    if constexpr (FirstColumn + own_columns < columns)
      if (out.extent(1) > band_width)
        write<FirstColumn + own_columns>(team, tiles, staged,
                                         out.part(all, {band_width, out.extent(1)}), bias, finish,
                                         left_edge + band_width);
  }

  /// The matrix units run four values of k behind the loads, so that they have work after a
  /// barrier. This adds those. At the start they are 0 x 0, which leaves +0.
  SPANWISE_DETAIL_INLINE void catch_up() {
    SPANWISE_DETAIL_UNROLL_ON_GPU
    for (int i = 0; i < rows; i += run) {
      SPANWISE_DETAIL_UNROLL_ON_GPU
      for (int j = 0; j < columns; j += run)
        if constexpr (uses_matrix_units)
          gpu::multiply_16x4x8(sums[i][j], sums[i + 1][j], sums[i][j + 1], sums[i + 1][j + 1],
                               behind.y[j], behind.y[j + 1], behind.x[i / run]);
    }
  }

  struct fragments {
    Real x[rows / run], y[columns];
  };

  Real sums[rows][columns];
  [[no_unique_address]] std::conditional_t<suits_matrix_units, fragments, nothing> behind;

 private:
  /// What a thread multiplies at one value of k.
  struct factors {
    factors() = default;
    SPANWISE_DETAIL_INLINE factors(auto left, auto right, index_t l, index_t thread) {
      for (index_t i = 0; i < rows / run; ++i)
        load_run(x + i * run, left, l, i * Tuning.team_m + row_of(thread));
      for (index_t j = 0; j < columns / run; ++j)
        load_run(y + j * run, right, l, j * Tuning.team_n + column_of(thread));
    }

    Real x[rows], y[columns];
  };

  /// The units compute the transpose, in which a warp's eight runs of columns are their 16 rows.
  SPANWISE_DETAIL_INLINE void accumulate_on_matrix_units(auto left, auto right, index_t thread) {
    static_assert(std::is_same_v<Real, double> && run == 2 && Tuning.team_n % 8 == 0 &&
                  Tuning.depth % 4 == 0);
    const index_t own_row = (row_of(thread) - thread % 4) * run + thread / 4 % 8;
    SPANWISE_DETAIL_UNROLL_ON_GPU
    for (index_t first = 0; first < Tuning.depth; first += 4) {
      const index_t l = first + thread % 4;
      const void* const line = &left(l, 0);
      fragments next;
      for (index_t i = 0; i < rows / run; ++i)
        next.x[i] = static_cast<const double*>(line)[i * Tuning.team_m * run + own_row];
      for (index_t j = 0; j < columns / run; ++j)
        load_run(next.y + j * run, right, l, j * Tuning.team_n + column_of(thread));
      catch_up();
      if constexpr (uses_matrix_units) behind = next;
    }
  }

  SPANWISE_DETAIL_INLINE void add(const factors& of) {
    SPANWISE_DETAIL_UNROLL_ON_GPU
    for (int i = 0; i < rows; ++i) {
      for (int step = 0; step < columns; ++step) {
        // Back and forth, so that every fma shares a factor with the one before.
        const int j = gpu_pass && i % 2 == 1 ? columns - 1 - step : step;
        sums[i][j] = std::fma(of.x[i], of.y[j], sums[i][j]);
      }
    }
  }

  /// The slab's elements are single values or whole runs, and its runs are aligned.
  template <class T>
  SPANWISE_DETAIL_INLINE static void load_run(Real* to, view<const T, 2> slab, index_t l,
                                              index_t index) {
    constexpr index_t bytes = run * sizeof(Real), step = bytes / sizeof(T);
    Real values __attribute__((vector_size(bytes)));
    // Clang takes a copy's alignment from the pointer's type.
    const void* const first = &slab(l, index * step);
    __builtin_memcpy(&values, static_cast<const decltype(values)*>(first), bytes);
    for (int i = 0; i < run; ++i) to[i] = values[i];
  }
};

}  // namespace spanwise::detail::portable_kernels
