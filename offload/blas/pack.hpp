// Brings an operand of any type, strides and size into the one form that the team kernel reads.
#pragma once

#include "offload/blas/slab_share.hpp"

namespace spanwise::detail::portable_kernels {

template <class Input, class Real>
void pack_panels(const queue& q, matrices<const Input> from, view<Real, 3> to) {
  constexpr int size = 256, side = 64, down = size / side;
  using share = slab_share<Input, size, side, side>;
  launch_teams(
      q, "gemm", threads<size>,
      args(overwrite(tiles(on_device(to), {1, side, side})), read(on_device(from)),
           uncleared(scratch<Real, side, side + 1>()),  // The spare column avoids bank conflicts.
           per_thread<share>()),
      [along_k = lies_along_k(from)](auto& team, point<3> tile, auto out, auto source, auto padded,
                                     auto shares) SPANWISE_DETAIL_INLINE {
        team.phase(args(items(size), update(shares), read(source.template slice<0>(tile[0]))),
                   [=](index_t thread, share& own, auto in) SPANWISE_DETAIL_INLINE {
                     own.load(in, {tile[1] * side, tile[2] * side}, along_k, thread);
                   });
        share::store(team, shares, padded, along_k);
        team.phase(args(overwrite(strided(out.template slice<0>(0), {down, side})), read(padded)),
                   [](point<2> at, auto own, auto staged) SPANWISE_DETAIL_INLINE {
                     const auto count = static_cast<int>(own.size());
                     SPANWISE_DETAIL_UNROLL_ON_GPU
                     for (int i = 0; i < share::count; ++i)
                       if (i < count) own(i, 0) = staged(at[0] + index_t{i} * down, at[1]);
                   });
      });
}

}  // namespace spanwise::detail::portable_kernels
