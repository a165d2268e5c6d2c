#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::daxpy {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), xs = data.part("x"), ys = data.part("y")] {
    sw::launch(q, sw::args(sw::update(sw::elements(ys)), sw::read(sw::elements(xs))),
               [](index, double& y, double x) { y = std::fma(large_scalar, x, y); });
  };
}

const registration added({spanwise_variant("Basic_DAXPY", prepare, {"update", "read", "elements"}),
                          graph_variant("Basic_DAXPY", prepare)});

}  // namespace
}  // namespace bench::kernels::daxpy
