#include <spanwise/sort.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::sort {
namespace {

rep prepare(array_workspace& data) {
  const auto words = [&](const char* name) { return data.part<std::uint32_t>(name); };
  return [q = data.queue(), keys = words("keys"), values = words("values"),
          sorted_keys = words("sorted_keys"), sorted_values = words("sorted_values")] {
    sw::sort_by_key(q, keys, values, sorted_keys, sorted_values);
  };
}

const registration added({spanwise_variant("Particles_SORT", prepare, {"sort"})});

}  // namespace
}  // namespace bench::kernels::sort
