#include <spanwise/launch_teams.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::mat_mat_shared {
namespace {

constexpr index tile = mat_mat_tile;

rep prepare(array_workspace& data) {
  const index n = data.extent();
  const auto xs = data.part("x").reshaped(n, n), ys = data.part("y").reshaped(n, n);
  const auto cs = data.part("c").reshaped(n, n);

  const auto body = [n](auto& team, auto tile_at, auto c, auto x, auto y, auto x_tile, auto y_tile,
                        auto sums) {
    const index top = tile_at[0] * tile, left = tile_at[1] * tile;
    for (index first = 0; first < n; first += tile) {
      team.phase(sw::args(sw::overwrite(sw::elements(x_tile)), sw::overwrite(sw::elements(y_tile)),
                          sw::read(x), sw::read(y)),
                 [=](auto at, double& staged_x, double& staged_y, auto all_x, auto all_y) {
                   const auto [i, j] = at;
                   staged_x = top + i < n && first + j < n ? all_x(top + i, first + j) : 0;
                   staged_y = first + i < n && left + j < n ? all_y(first + i, left + j) : 0;
                 });
      team.phase(sw::args(sw::update(sums), sw::read(x_tile), sw::read(y_tile)),
                 [](auto at, double& sum, auto a, auto b) {
                   const auto [i, j] = at;
                   for (index k = 0; k < tile; ++k) sum = std::fma(a(i, k), b(k, j), sum);
                 });
    }
    team.phase(sw::args(sw::overwrite(sw::elements(c)), sw::read(sums)),
               [](auto, double& out, double sum) { out = sum; });
  };

  return [=, q = data.queue()] {
    sw::launch_teams(q, sw::threads<tile, tile>,
                     sw::args(sw::overwrite(sw::tiles(cs, {tile, tile})), sw::read(xs),
                              sw::read(ys), sw::scratch<double, tile, tile>(),
                              sw::scratch<double, tile, tile>(), sw::per_thread<double>()),
                     body);
  };
}

const registration added({spanwise_variant("Basic_MAT_MAT_SHARED", prepare,
                                           {"overwrite", "update", "read", "tiles", "elements",
                                            "teams", "scratch", "per_thread"})});

}  // namespace
}  // namespace bench::kernels::mat_mat_shared
