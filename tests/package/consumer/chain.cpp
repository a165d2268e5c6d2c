// Built into several targets, whose kernels differ only in STEP.
#include <spanwise/launch.hpp>

#include "consumer.h"

namespace sw = spanwise;

/// Returns STEP if an exclusive scan is right and launches that each need the one before ran in
/// order; otherwise -1.
extern "C" int CHAIN(int on_device) {
  const sw::queue q(on_device != 0 ? sw::backend::gpu : sw::backend::cpu);
  if (q.device().kind == sw::backend::cuda && !q.device().launches_asynchronously) return -1;
  if (scan_errors(on_device) != 0) return -1;
  constexpr long launches = 20;
  sw::array<long> values(q, 1001);
  for (long launch = 0; launch < launches; ++launch)
    sw::launch(q, sw::args(sw::update(sw::elements(values))),
               [launch](auto, long& value) { value += value == launch * STEP ? STEP : -1000; });
  const long last = values.read_on_host()(1000);
  return last > 0 && last % launches == 0 ? static_cast<int>(last / launches) : -1;
}
