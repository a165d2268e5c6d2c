#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::heat_3d {
namespace {

using grid = sw::part_of<double, 3>;

void sweep(const sw::queue& q, const grid& from, const grid& to) {
  const sw::range interior{1, to.extent(0) - 1};
  sw::launch(
      q,
      sw::args(sw::overwrite(sw::elements(to.part(interior, interior, interior))), sw::read(from)),
      [](auto at, double& out, auto f) {
        const auto [i, j, k] = at + 1;
        const double centre = f(i, j, k);
        const double di = std::fma(-2.0, centre, f(i + 1, j, k)) + f(i - 1, j, k);
        const double dj = std::fma(-2.0, centre, f(i, j + 1, k)) + f(i, j - 1, k);
        const double dk = std::fma(-2.0, centre, f(i, j, k + 1)) + f(i, j, k - 1);
        out = std::fma(0.125, di + dj + dk, centre);
      });
}

rep prepare(array_workspace& data) {
  const index side = data.extent() + 2;
  const grid u = data.part("u").reshaped(side, side, side),
             v = data.part("v").reshaped(side, side, side);
  return [=, q = data.queue()] {
    for (int step = 0; step < heat_steps; ++step) {
      sweep(q, u, v);
      sweep(q, v, u);
    }
  };
}

const registration added({spanwise_variant("Polybench_HEAT_3D", prepare,
                                           {"overwrite", "read", "elements"}),
                          graph_variant("Polybench_HEAT_3D", prepare)});

}  // namespace
}  // namespace bench::kernels::heat_3d
