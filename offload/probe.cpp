#include "offload/probe.hpp"

#include <omp.h>

#include <spanwise/array.hpp>
#include <spanwise/launch.hpp>
#include <spanwise/recording.hpp>

namespace spanwise::detail {

void confirm_kernels_leave_host(const queue& accelerator) {
  int left_host = 0;
  launch(accelerator, "the device check", args(overwrite(elements(view(&left_host, 1)))),
         [](index_t, int& out) { out = omp_is_initial_device() == 0 ? 1 : 0; });
  if (left_host != 1)
    refuse(errc::no_image, "a kernel for ", accelerator.device().name, " did not run on it");
}

void confirm_launches_on_stream([[maybe_unused]] const queue& accelerator) {
#if SPANWISE_TARGET_AMD
  array<index_t> sums(accelerator, 5000);
  const auto add_positions = [&] {
    launch(accelerator, "the device check", args(update(elements(sums))),
           [](index_t i, index_t& sum) { sum += i + 1; });
  };
  add_positions();
  const recording again(accelerator, add_positions);
  again.replay();
  again.replay();
  const auto found = sums.read_on_host();
  for (index_t i = 0; i < found.size(); ++i)
    if (found(i) != 3 * (i + 1))
      refuse(errc::device_failure, "a kernel on the stream of ", accelerator.device().name,
             " gave ", found(i), " in place of ", 3 * (i + 1));
#endif
}

}  // namespace spanwise::detail
