// What every operation does to start a CUDA or HIP kernel.
#pragma once

#include <spanwise/detail/memory/dispatch.hpp>

#include "native/gpu/launch_site.hpp"
#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

inline native_gpu::gpu_traits gpu_traits_of(const device_info& device) {
  // The number follows "sm_" in decimal, or "gfx" in hexadecimal.
  const int base = device.kind == backend::hip ? 16 : 10;
  return {std::stoi(device.architecture.substr(3), nullptr, base), device.compute_units};
}

/// Enqueues `start(site)`, which returns a `launch_error`. The stream is looked up only when it
/// runs, as a recording replays it later.
template <class Start>
void enqueue_native(queue_call& call, const char* kernel_name, const native_gpu::gpu_traits& gpu,
                    const Start& start) {
  enqueue(call, [=](queue_call& now) {
    if (const char* cause =
            start(native_gpu::launch_site{gpu, now.state().device->native_stream()}))
      refuse(errc::device_failure, now.name().text(), ": cannot start ", kernel_name, ": ", cause);
  });
}

}  // namespace spanwise::detail
