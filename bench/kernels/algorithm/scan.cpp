#include <spanwise/scan.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::scan {
namespace {

rep prepare(array_workspace& data) {
  return
      [q = data.queue(), x = data.part("x"), y = data.part("y")] { sw::exclusive_scan(q, x, y); };
}

const registration added({spanwise_variant("Algorithm_SCAN", prepare, {"scan"}),
                          graph_variant("Algorithm_SCAN", prepare)});

}  // namespace
}  // namespace bench::kernels::scan
