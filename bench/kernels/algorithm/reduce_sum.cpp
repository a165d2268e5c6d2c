#include <spanwise/reduce.hpp>
#include <spanwise/reproducible_sum.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::reduce_sum {
namespace {

template <auto Sum>
rep prepare(array_workspace& data) {
  return [q = data.queue(), xs = data.part("x"), total = data.result("sum")] {
    sw::launch(q, sw::args(sw::reduce(Sum, *total), sw::read(sw::elements(xs))),
               [](index, auto sum, double x) { sum += x; });
  };
}

const registration added(
    {spanwise_variant("Algorithm_REDUCE_SUM", prepare<sw::sum>, {"reduce", "read", "elements"}),
     spanwise_variant("Algorithm_REDUCE_SUM", prepare<sw::reproducible_sum>, {}, "reproducible")});

}  // namespace
}  // namespace bench::kernels::reduce_sum
