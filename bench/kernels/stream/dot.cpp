#include <spanwise/reduce.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::dot {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), as = data.part("a"), bs = data.part("b"),
          total = data.result("total")] {
    double dot = 0;
    sw::launch(
        q,
        sw::args(sw::reduce(sw::sum, dot), sw::read(sw::elements(as)), sw::read(sw::elements(bs))),
        [](index, auto sum, double a, double b) { sum += a * b; });
    *total += dot;
  };
}

const registration added({spanwise_variant("Stream_DOT", prepare, {"reduce", "read", "elements"})});

}  // namespace
}  // namespace bench::kernels::dot
