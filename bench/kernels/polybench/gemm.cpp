#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::gemm {
namespace {

rep prepare(array_workspace& data) {
  const index n = data.extent(), depth = polybench_gemm_depth(n);
  const auto xs = data.part("x").reshaped(n, depth), ys = data.part("y").reshaped(depth, n);
  const auto cs = data.part("c").reshaped(n, n);
  return [=, q = data.queue()] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(cs)), sw::read(xs), sw::read(ys)),
               [depth](auto at, double& c, auto x, auto y) {
                 const auto [i, j] = at;
                 c = 0;
                 for (index k = 0; k < depth; ++k)
                   c = std::fma(polybench_gemm_alpha * x(i, k), y(k, j), c);
               });
  };
}

const registration added({spanwise_variant("Polybench_GEMM", prepare,
                                           {"overwrite", "read", "elements"})});

}  // namespace
}  // namespace bench::kernels::gemm
