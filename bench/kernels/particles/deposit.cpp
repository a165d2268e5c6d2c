#include <spanwise/add_into.hpp>

#include "bench/kernels/arrays.hpp"
#include "bench/problems/particles.hpp"

namespace bench::kernels::deposit {
namespace {

rep prepare(array_workspace& data) {
  const index nodes = deposit_nodes(data.extent());
  return [q = data.queue(), xs = data.part("x"), ys = data.part("y"), charges = data.part("charge"),
          grid = data.part("density").reshaped(nodes, nodes)] {
    sw::launch(q,
               sw::args(sw::read(sw::elements(xs)), sw::read(sw::elements(ys)),
                        sw::read(sw::elements(charges)), sw::add_into(grid, sw::fixed_point{40})),
               [](index, double x, double y, double charge, auto density) {
                 const int i = static_cast<int>(x), j = static_cast<int>(y);
                 const double far = charge * (x - i), near = charge - far, up = y - j;
                 density.add({i, j}, near * (1 - up));
                 density.add({i, j + 1}, near * up);
                 density.add({i + 1, j}, far * (1 - up));
                 density.add({i + 1, j + 1}, far * up);
               });
  };
}

const registration added({spanwise_variant("Particles_DEPOSIT", prepare,
                                           {"add_into", "read", "elements"})});

}  // namespace
}  // namespace bench::kernels::deposit
