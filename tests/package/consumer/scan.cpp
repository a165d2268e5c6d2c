// An exclusive scan in place, with a body that calls into another archive.
#include <spanwise/launch.hpp>
#include <spanwise/scan.hpp>

#include "callee.hpp"
#include "consumer.h"

namespace sw = spanwise;

int scan_errors(int on_device) {
  const sw::queue q(on_device != 0 ? sw::backend::gpu : sw::backend::cpu);
  auto few = sw::to_array(q, std::vector{2L, 7L, 1L, 8L});
  long total = 0;
  sw::exclusive_scan(q, few, few, sw::sum, total);
  const auto sums = few.read_on_host();
  int errors = sums(0) == 0 && sums(1) == 2 && sums(2) == 9 && sums(3) == 10 && total == 18 ? 0 : 1;

  sw::array<long> ones(q, 1'000'003);
  sw::launch(q, sw::args(sw::overwrite(sw::elements(ones))), [](sw::index_t i, long& out) {
    long counted[3];
    count_from(1 - i % 3, counted, 3);
    out = counted[i % 3];
  });
  sw::exclusive_scan(q, ones, ones, sw::sum, total);
  const auto result = ones.read_on_host();
  for (sw::index_t i = 0; i < result.size(); ++i) errors += result(i) != i ? 1 : 0;
  return errors;
}
