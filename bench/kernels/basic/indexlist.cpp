#include <spanwise/scan.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::indexlist {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), xs = data.part("x"), list = data.part<int>("list"),
          count = data.result<index>("count")] {
    sw::indices_if(q, xs, list, *count, [](double x) { return x < 0; });
  };
}

const registration added({spanwise_variant("Basic_INDEXLIST", prepare, {"compaction"})});

}  // namespace
}  // namespace bench::kernels::indexlist
