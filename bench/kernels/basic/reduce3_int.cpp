#include <spanwise/reduce.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::reduce3_int {
namespace {

rep prepare(array_workspace& data) {
  return [q = data.queue(), vs = data.part<int>("v"), results = data.result<index>("sum_min_max")] {
    int total = 0, least = 0, most = 0;
    sw::launch(q,
               sw::args(sw::reduce(sw::sum, total), sw::reduce(sw::minimum, least),
                        sw::reduce(sw::maximum, most), sw::read(sw::elements(vs))),
               [](index, auto sum, auto minimum, auto maximum, int v) {
                 sum += v;
                 minimum.add(v);
                 maximum.add(v);
               });
    results[0] += total;
    results[1] = least;
    results[2] = most;
  };
}

const registration added({spanwise_variant("Basic_REDUCE3_INT", prepare,
                                           {"reduce", "read", "elements"})});

}  // namespace
}  // namespace bench::kernels::reduce3_int
