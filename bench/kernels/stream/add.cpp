#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::add {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), as = data.part("a"), bs = data.part("b"), cs = data.part("c")] {
    sw::launch(q,
               sw::args(sw::overwrite(sw::elements(cs)), sw::read(sw::elements(as)),
                        sw::read(sw::elements(bs))),
               [](index, double& c, double a, double b) { c = a + b; });
  };
}

const registration added({spanwise_variant("Stream_ADD", prepare,
                                           {"overwrite", "read", "elements"}),
                          graph_variant("Stream_ADD", prepare)});

}  // namespace
}  // namespace bench::kernels::add
