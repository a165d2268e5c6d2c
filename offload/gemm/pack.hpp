// Brings an operand of any type, strides and size into the one form that the team kernel reads.
#pragma once

#include <spanwise/launch_teams.hpp>

#include "offload/gemm/operands.hpp"

namespace spanwise::detail::portable_kernels {

/// Copies `from`, indexed by batch, k, and m or n, into the larger `to`, and zeroes the rest.
template <class Input, class Real>
void pack_panels(const queue& q, matrices<const Input> from, view<Real, 3> to) {
  constexpr index_t side = 32;
  const bool k_is_faster = from.stride(1) < from.stride(2);
  launch_teams(q, "gemm", threads<256>,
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

}  // namespace spanwise::detail::portable_kernels
