#include "offload/probe.hpp"

#include <omp.h>

#include <spanwise/launch.hpp>

namespace spanwise::detail {

void confirm_kernels_leave_host(const queue& accelerator) {
  int left_host = 0;
  launch(accelerator, "the device check", args(overwrite(elements(view(&left_host, 1)))),
         [](index_t, int& out) { out = omp_is_initial_device() == 0 ? 1 : 0; });
  if (left_host != 1)
    refuse(errc::no_image, "a kernel for ", accelerator.device().name, " did not run on it");
}

}  // namespace spanwise::detail
