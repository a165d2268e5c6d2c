#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::hydro_1d {
namespace {

using namespace hydro_constants;

rep prepare(array_workspace& data) {
  const auto xs = data.part("x").part({0, data.extent()});
  return [xs, queue = data.queue(), ys = data.part("y"), zs = data.part("z")] {
    sw::launch(queue, sw::args(sw::overwrite(sw::elements(xs)), sw::read(ys), sw::read(zs)),
               [](index i, double& x, auto y, auto z) {
                 x = std::fma(y(i), std::fma(r, z(i + 10), t * z(i + 11)), q);
               });
  };
}

const registration added({spanwise_variant("Lcals_HYDRO_1D", prepare,
                                           {"overwrite", "read", "elements"}),
                          graph_variant("Lcals_HYDRO_1D", prepare)});

}  // namespace
}  // namespace bench::kernels::hydro_1d
