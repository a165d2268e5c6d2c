// The team kernel for a C that is too small or too narrow for the large tiles. It reads its
// operands in place, since packing them would take longer than the product.
#pragma once

#include "offload/blas/slab_share.hpp"
#include "offload/blas/thread_tile.hpp"

namespace spanwise::detail::portable_kernels {

template <tuning Tuning, class Input, class Real>
void multiply_skinny(const queue& q, matrices<const Input> a, matrices<const Input> b,
                     const destination<Real>& to) {
  using tile_type = thread_tile<Tuning, Real>;
  constexpr int size = 2 * Tuning.threads(), depth = Tuning.depth;
  constexpr int tile_m = Tuning.tile_m(), tile_n = Tuning.tile_n();
  using share_a = slab_share<Input, size, depth, tile_m>;
  using share_b = slab_share<Input, size, depth, tile_n>;

  launch_teams(
      q, "gemm", threads<size>,
      // The spare columns spread a store along k over the banks.
      args(update(tiles(on_device(to.out), {1, tile_m, tile_n})), read(on_device(a)),
           read(on_device(b)), read(on_device(to.bias)),
           uncleared(scratch<Real, depth, tile_m + Tuning.run>()),
           uncleared(scratch<Real, depth, tile_n + Tuning.run>()), tile_type::band(),
           per_thread<tile_type>(), per_thread<share_a>(), per_thread<share_b>()),
      [segments = to.segments, finish = to.finish, a_along_k = lies_along_k(a),
       b_along_k = lies_along_k(b)](auto& team, point<3> tile, auto out, auto all_a, auto all_b,
                                    auto bias, auto slab_a, auto slab_b, auto band, auto sums,
                                    auto coming_a, auto coming_b) SPANWISE_DETAIL_INLINE {
        const index_t batch = tile[0] / segments, first = tile[0] % segments * gemm_segment_length;
        const index_t end = smaller(first + gemm_segment_length, all_a.extent(1));
        const auto strip_a = all_a.template slice<0>(batch).part({0, end}, all);
        const auto strip_b = all_b.template slice<0>(batch).part({0, end}, all);

        // The next slabs load during this one's arithmetic. The first turn has only loads.
        for (index_t l = first - depth; l < end; l += depth) {
          if (l >= first) {
            share_a::store(team, coming_a, slab_a, a_along_k);
            share_b::store(team, coming_b, slab_b, b_along_k);
          }
          const auto length = static_cast<int>(l < first ? 0 : smaller(end - l, depth));
          team.phase(args(items(size), update(coming_a), update(coming_b), read(strip_a),
                          read(strip_b), update(sums), read(slab_a), read(slab_b)),
                     [=, rows = out.extent(1)](index_t thread, share_a& held_a, share_b& held_b,
                                               auto from_a, auto from_b, tile_type& own, auto left,
                                               auto right) SPANWISE_DETAIL_INLINE {
                       if (l + depth < end) {
                         held_b.load(from_b, {l + depth, tile[2] * tile_n}, b_along_k, thread);
                         held_a.load(from_a, {l + depth, tile[1] * tile_m}, a_along_k, thread);
                       }
                       // This also leaves out the threads that only load.
                       if (length > 0 && tile_type::row_of(thread) * Tuning.run < rows)
                         own.accumulate(left, right, length, thread);
                     });
        }
        tile_type::write(team, sums, band, out.template slice<0>(0), bias, finish,
                         tile[2] * tile_n);
      });
}

}  // namespace spanwise::detail::portable_kernels
