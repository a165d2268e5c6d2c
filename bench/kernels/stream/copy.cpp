#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::copy {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), as = data.part("a"), cs = data.part("c")] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(cs)), sw::read(sw::elements(as))),
               [](index, double& c, double a) { c = a; });
  };
}

const registration added({spanwise_variant("Stream_COPY", prepare,
                                           {"overwrite", "read", "elements"}),
                          graph_variant("Stream_COPY", prepare)});

}  // namespace
}  // namespace bench::kernels::copy
