// The team kernel. A team of 16 x 16 threads owns 128 x 128 elements of C, and a thread 8 x 8 of
// them, in registers. Slabs of both operands pass through two pairs of scratch in turn, so that
// one barrier a step is enough and the next slab loads during this one's arithmetic.
#pragma once

#include <spanwise/launch_teams.hpp>

#include "offload/gemm/operands.hpp"
#include "offload/hardware_fma.hpp"

namespace spanwise::detail::portable_kernels {

inline constexpr int tile_side = 128, team_side = 16, thread_side = tile_side / team_side;
inline constexpr int team_threads = team_side * team_side;

/// What one load instruction moves.
template <class Real>
struct alignas(16) packet {
  static constexpr int size = 16 / sizeof(Real);
  Real values[size];
};

template <class Real>
struct tiling {
  static constexpr int packets_across = tile_side / packet<Real>::size;
  /// Of a slab, which then has one packet for each thread.
  static constexpr int depth = team_threads / packets_across;
  /// A panel's k is a multiple of this.
  static constexpr int padded_depth = 2 * depth;
  /// f32 needs two teams on a multiprocessor to hide latency. f64 has registers for only one.
  static constexpr int resident_teams = sizeof(Real) == 4 ? 2 : 1;
};

/// An operand as the kernel reads it: by batch, k, and packet along m or n, padded with zeros.
template <class Real>
using panels = view<const packet<Real>, 3>;

/// Copies `from`, indexed by batch, k, and m or n, into the larger `to`, and zeroes the rest.
template <class Input, class Real>
void pack_panels(const queue& q, matrices<const Input> from, view<Real, 3> to) {
  constexpr index_t side = 32;
  const bool k_is_faster = from.stride(1) < from.stride(2);
  launch_teams(q, "gemm", threads<team_threads>,
               args(overwrite(tiles(on_device(to), {1, side, side})), read(on_device(from)),
                    scratch<Real, side, side + 1>()),  // The spare column avoids bank conflicts.
               [k_is_faster](auto& team, point<3> tile, auto out, auto source, auto padded) {
                 team.phase(args(overwrite(elements(padded.part(all, {0, side}))), read(source)),
                            [=](point<2> at, Real& value, auto in) {
                              const index_t l = tile[1] * side + (k_is_faster ? at[1] : at[0]);
                              const index_t i = tile[2] * side + (k_is_faster ? at[0] : at[1]);
                              const bool inside = l < in.extent(1) && i < in.extent(2);
                              value = inside ? static_cast<Real>(in(tile[0], l, i)) : 0;
                            });
                 team.phase(args(overwrite(elements(out.template slice<0>(0).part(all, {0, side}))),
                                 read(padded)),
                            [=](point<2> at, Real& value, auto staged) {
                              value = k_is_faster ? staged(at[1], at[0]) : staged[at];
                            });
               });
}

/// Adds the product of two slabs to one thread's elements.
template <class Real>
SPANWISE_DETAIL_INLINE inline void accumulate(Real (&sums)[thread_side][thread_side],
                                              view<const packet<Real>, 2> left,
                                              view<const packet<Real>, 2> right, index_t thread) {
  constexpr int run = packet<Real>::size, runs = thread_side / run;
  with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
    Real own[thread_side][thread_side];
    __builtin_memcpy(own, sums, sizeof own);
#pragma GCC unroll 8
    for (int l = 0; l < tiling<Real>::depth; ++l) {
      packet<Real> x[runs], y[runs];
      for (int r = 0; r < runs; ++r) {
        x[r] = left(l, r * team_side + thread / team_side);
        y[r] = right(l, r * team_side + thread % team_side);
      }
#pragma GCC unroll 8
      for (int i = 0; i < thread_side; ++i)
#pragma GCC unroll 8
        for (int j = 0; j < thread_side; ++j)
          own[i][j] = std::fma(x[i / run].values[i % run], y[j / run].values[j % run], own[i][j]);
    }
    __builtin_memcpy(sums, own, sizeof own);
  });
}

template <class Real>
void multiply_tiles(const queue& q, panels<Real> a, panels<Real> b, const destination<Real>& to) {
  using packet_type = packet<Real>;
  using sums_type = Real[thread_side][thread_side];
  constexpr index_t depth = tiling<Real>::depth, across = tiling<Real>::packets_across;
  constexpr index_t run = packet_type::size;
  constexpr auto slab = scratch<packet_type, depth, across>();

  launch_teams(
      q, "gemm", threads<team_threads>,
      args(update(tiles(on_device(to.out), {1, tile_side, tile_side})), read(on_device(a)),
           read(on_device(b)), read(on_device(to.bias)), slab, slab, slab, slab,
           per_thread<sums_type>()),
      [segments = to.segments, finish = to.finish](
          auto& team, point<3> tile, auto out, auto all_a, auto all_b, auto bias, auto even_a,
          auto even_b, auto odd_a, auto odd_b, auto sums) SPANWISE_DETAIL_INLINE {
        const index_t batch = tile[0] / segments, first = tile[0] % segments * gemm_segment_length;
        const index_t end = smaller(first + gemm_segment_length, all_a.extent(1));
        const auto global_slab = [&](auto operand, index_t l, index_t column) {
          return read(elements(operand.template slice<0>(batch).part(
              {l, l + depth}, {column * across, (column + 1) * across})));
        };
        const auto step = [&](auto left, auto right, auto next_left, auto next_right,
                              index_t next) SPANWISE_DETAIL_INLINE {
          team.phase(args(items(team_threads), update(sums), read(left), read(right),
                          global_slab(all_a, next, tile[1]), global_slab(all_b, next, tile[2]),
                          overwrite(elements(next_left)), overwrite(elements(next_right))),
                     [](index_t thread, sums_type& own, auto x, auto y, const packet_type& next_x,
                        const packet_type& next_y, packet_type& staged_x, packet_type& staged_y)
                         SPANWISE_DETAIL_INLINE {
                           const packet_type coming_x = next_x, coming_y = next_y;
                           accumulate<Real>(own, x, y, thread);
                           staged_x = coming_x;
                           staged_y = coming_y;
                         });
        };

        team.phase(args(overwrite(elements(even_a)), overwrite(elements(even_b)),
                        global_slab(all_a, first, tile[1]), global_slab(all_b, first, tile[2])),
                   [](auto, packet_type& to_x, packet_type& to_y, const packet_type& x,
                      const packet_type& y) {
                     to_x = x;
                     to_y = y;
                   });
        for (index_t l = first; l < end; l += 2 * depth) {
          step(even_a, even_b, odd_a, odd_b, l + depth);
          // The last step has nothing to fetch; fetching a slab again is cheaper than a branch.
          step(odd_a, odd_b, even_a, even_b, smaller(l + 2 * depth, end - depth));
        }

        team.phase(
            args(update(strided(out.template slice<0>(0), {team_side, team_side}, {run, run})),
                 read(sums), read(bias)),
            [finish, left_edge = tile[2] * tile_side](auto, auto own, const sums_type& total,
                                                      auto offsets) SPANWISE_DETAIL_INLINE {
#pragma GCC unroll 8
              for (int i = 0; i < thread_side; ++i)
#pragma GCC unroll 8
                for (int j = 0; j < thread_side; ++j)
                  if (i < own.extent(0) && j < own.extent(1))
                    finish.store(own(i, j), Real{0} + total[i][j], offsets,
                                 left_edge + own.position({i, j})[1]);
            });
      });
}

}  // namespace spanwise::detail::portable_kernels
