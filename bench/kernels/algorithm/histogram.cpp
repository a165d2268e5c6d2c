#include <algorithm>
#include <span>

#include <spanwise/add_into.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::histogram {
namespace {

rep prepare(array_workspace& data) {
  const std::span counts(data.result<std::uint64_t>("counts"), histogram_bins);
  return [counts, q = data.queue(), bins = data.part<index>("bins")] {
    std::fill(counts.begin(), counts.end(), 0);
    sw::launch(q, sw::args(sw::add_into(counts), sw::read(sw::elements(bins))),
               [](index, auto histogram, index bin) { histogram.add(bin, 1); });
  };
}

const registration added({spanwise_variant("Algorithm_HISTOGRAM", prepare,
                                           {"add_into", "read", "elements"})});

}  // namespace
}  // namespace bench::kernels::histogram
