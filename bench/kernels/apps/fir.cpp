#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::fir {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), xs = data.part("x"), ys = data.part("y")] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(ys)), sw::read(xs)),
               [filter = fir_filter{}](index i, double& y, auto x) {
                 y = 0;
                 for (int j = 0; j < fir_filter::length; ++j)
                   y = std::fma(filter.taps[j], x(i + j), y);
               });
  };
}

const registration added({spanwise_variant("Apps_FIR", prepare, {"overwrite", "read", "elements"}),
                          graph_variant("Apps_FIR", prepare)});

}  // namespace
}  // namespace bench::kernels::fir
