#include <spanwise/reduce.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::pi_reduce {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), n = data.extent(), pi = data.result("pi")] {
    sw::launch(q, sw::args(sw::items(n), sw::reduce(sw::sum, *pi)),
               [width = 1 / static_cast<double>(n)](index i, auto sum) {
                 const double x = (static_cast<double>(i) + 0.5) * width;
                 sum += width / std::fma(x, x, 1.0);
               });
    *pi *= 4;
  };
}

const registration added({spanwise_variant("Basic_PI_REDUCE", prepare, {"reduce"})});

}  // namespace
}  // namespace bench::kernels::pi_reduce
