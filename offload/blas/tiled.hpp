// The team kernel for large products. A team owns a tile of C, and each thread keeps its share in
// registers. Slabs of both operands pass through two pairs of scratch in turn, so that one barrier
// a step is enough and later slabs load during this one's arithmetic.
#pragma once

#include "offload/blas/thread_tile.hpp"

namespace spanwise::detail::portable_kernels {

/// One thread's packets of a slab, on their way from memory to scratch.
template <class Real, int Count>
struct packets_in_flight {
  SPANWISE_DETAIL_INLINE void load(const auto& from) {
    SPANWISE_DETAIL_UNROLL_ON_GPU
    for (int i = 0; i < Count; ++i) packets[i].values = from(i, 0).values;
  }
  /// Stores the packets held, and loads the next.
  SPANWISE_DETAIL_INLINE void pass_on(const auto& from, const auto& to) {
    SPANWISE_DETAIL_UNROLL_ON_GPU
    for (int i = 0; i < Count; ++i) to(i, 0).values = packets[i].values;
    load(from);
  }

  packet<Real> packets[Count];
};

template <tuning Tuning, class Real>
void multiply_tiles(const queue& q, panels<Real> a, panels<Real> b, const destination<Real>& to) {
  using tile_type = thread_tile<Tuning, Real>;
  constexpr index_t run = packet<Real>::size, depth = Tuning.depth;
  constexpr index_t across_a = Tuning.tile_m() / run, across_b = Tuning.tile_n() / run;
  constexpr int size = Tuning.threads();
  static_assert(size % across_a == 0 && depth * across_a % size == 0 && size % across_b == 0 &&
                    depth * across_b % size == 0,
                "every thread must load the same number of a slab's packets");
  using flight_a = packets_in_flight<Real, depth * across_a / size>;
  using flight_b = packets_in_flight<Real, depth * across_b / size>;
  constexpr auto slab_a = uncleared(scratch<packet<Real>, depth, across_a + tile_type::padding>());
  constexpr auto slab_b = uncleared(scratch<packet<Real>, depth, across_b + tile_type::padding>());

  launch_teams(
      q, "gemm", threads<size>,
      args(update(tiles(on_device(to.out), {1, Tuning.tile_m(), Tuning.tile_n()})),
           read(on_device(a)), read(on_device(b)), read(on_device(to.bias)), slab_a, slab_b, slab_a,
           slab_b, tile_type::band(), per_thread<tile_type>(), per_thread<flight_a>(),
           per_thread<flight_b>()),
      [segments = to.segments, finish = to.finish](
          auto& team, point<3> tile, auto out, auto all_a, auto all_b, auto bias, auto even_a,
          auto even_b, auto odd_a, auto odd_b, auto band, auto sums, auto coming_a,
          auto coming_b) SPANWISE_DETAIL_INLINE {
        const index_t batch = tile[0] / segments, first = tile[0] % segments * gemm_segment_length;
        const index_t end = smaller(first + gemm_segment_length, all_a.extent(1));
        const auto strip_a = all_a.template slice<0>(batch).part(
            all, {tile[1] * across_a, (tile[1] + 1) * across_a});
        const auto strip_b = all_b.template slice<0>(batch).part(
            all, {tile[2] * across_b, (tile[2] + 1) * across_b});
        const auto dealt = [](auto slab, index_t across) SPANWISE_DETAIL_INLINE {
          return strided(slab.part(all, {0, across}), {size / across, across});
        };

        // A phase starts the loads that the next one stores. Within one phase, ptxas would move
        // them next to their stores and expose their latency. Past the end, loading the last slab
        // again is cheaper than a branch.
        const auto slab_at = [&](auto strip, index_t across, index_t wanted)
                                 SPANWISE_DETAIL_INLINE {
                                   const index_t l = smaller(wanted, end - depth);
                                   return read(dealt(strip.part({l, l + depth}, all), across));
                                 };
        const auto step = [&](auto left, auto right, auto next_left, auto next_right,
                              index_t l) SPANWISE_DETAIL_INLINE {
          team.phase(
              args(items(size), update(sums), read(left), read(right), update(coming_a),
                   update(coming_b), slab_at(strip_a, across_a, l + 2 * depth),
                   slab_at(strip_b, across_b, l + 2 * depth), overwrite(dealt(next_left, across_a)),
                   overwrite(dealt(next_right, across_b))),
              [](index_t thread, tile_type& own, auto x, auto y, flight_a& held_a, flight_b& held_b,
                 auto from_a, auto from_b, auto to_a, auto to_b) SPANWISE_DETAIL_INLINE {
                own.accumulate(x, y, thread);
                held_a.pass_on(from_a, to_a);
                held_b.pass_on(from_b, to_b);
              });
        };
        const auto prime = [&](auto strip, index_t across, auto coming,
                               auto even) SPANWISE_DETAIL_INLINE {
          team.phase(args(items(size), update(coming), slab_at(strip, across, first),
                          slab_at(strip, across, first + depth), overwrite(dealt(even, across))),
                     [](auto, auto& held, auto first_slab, auto second_slab, auto to_scratch) {
                       held.load(first_slab);
                       held.pass_on(second_slab, to_scratch);
                     });
        };

        prime(strip_a, across_a, coming_a, even_a);
        prime(strip_b, across_b, coming_b, even_b);
        for (index_t l = first; l < end; l += 2 * depth) {
          step(even_a, even_b, odd_a, odd_b, l);
          step(odd_a, odd_b, even_a, even_b, l + depth);
        }

        if constexpr (tile_type::suits_matrix_units)
          team.phase(args(items(size), update(sums)),
                     [](index_t, tile_type& own) { own.catch_up(); });

        tile_type::write(team, sums, band, out.template slice<0>(0), bias, finish,
                         tile[2] * Tuning.tile_n());
      });
}

}  // namespace spanwise::detail::portable_kernels
