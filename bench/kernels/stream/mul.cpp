#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::mul {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), bs = data.part("b"), cs = data.part("c")] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(bs)), sw::read(sw::elements(cs))),
               [](index, double& b, double c) { b = large_scalar * c; });
  };
}

const registration added({spanwise_variant("Stream_MUL", prepare,
                                           {"overwrite", "read", "elements"}),
                          graph_variant("Stream_MUL", prepare)});

}  // namespace
}  // namespace bench::kernels::mul
