#include "offload/probe.hpp"

#include <spanwise/launch.hpp>

namespace spanwise::detail {
namespace {

[[maybe_unused]] bool compiled_for_device() { return false; }

#ifdef __clang__
#pragma omp begin declare variant match(device = {kind(nohost)})
[[maybe_unused]] bool compiled_for_device() { return true; }
#pragma omp end declare variant
#endif

}  // namespace

void confirm_kernels_leave_host(const queue& accelerator) {
  int left_host = 0;
  launch(accelerator, "the device check", args(overwrite(elements(view(&left_host, 1)))),
         [](index_t, int& out) { out = compiled_for_device() ? 1 : 0; });
  if (left_host != 1)
    refuse(errc::no_image, "a kernel for ", accelerator.device().name, " did not run on it");
}

}  // namespace spanwise::detail
