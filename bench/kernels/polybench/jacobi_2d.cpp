#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::jacobi_2d {
namespace {

using grid = sw::part_of<double, 2>;

void sweep(const sw::queue& q, const grid& from, const grid& to) {
  const sw::range interior{1, to.extent(0) - 1};
  sw::launch(q, sw::args(sw::overwrite(sw::elements(to.part(interior, interior))), sw::read(from)),
             [](auto at, double& out, auto f) {
               const auto [i, j] = at + 1;
               out = 0.2 * (f(i, j) + f(i, j - 1) + f(i, j + 1) + f(i + 1, j) + f(i - 1, j));
             });
}

rep prepare(array_workspace& data) {
  const index side = data.extent() + 2;
  const grid u = data.part("u").reshaped(side, side), v = data.part("v").reshaped(side, side);
  return [=, q = data.queue()] {
    for (int step = 0; step < jacobi_steps; ++step) {
      sweep(q, u, v);
      sweep(q, v, u);
    }
  };
}

const registration added({spanwise_variant("Polybench_JACOBI_2D", prepare,
                                           {"overwrite", "read", "elements"}),
                          graph_variant("Polybench_JACOBI_2D", prepare)});

}  // namespace
}  // namespace bench::kernels::jacobi_2d
