#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::triad {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), as = data.part("a"), bs = data.part("b"), cs = data.part("c")] {
    sw::launch(q,
               sw::args(sw::overwrite(sw::elements(as)), sw::read(sw::elements(bs)),
                        sw::read(sw::elements(cs))),
               [](index, double& a, double b, double c) { a = std::fma(small_scalar, c, b); });
  };
}

const registration added({spanwise_variant("Stream_TRIAD", prepare,
                                           {"overwrite", "read", "elements"}),
                          graph_variant("Stream_TRIAD", prepare),
                          spanwise_variant("Runtime_LAUNCH", prepare, {"elements"}),
                          graph_variant("Runtime_LAUNCH", prepare)});

}  // namespace
}  // namespace bench::kernels::triad
