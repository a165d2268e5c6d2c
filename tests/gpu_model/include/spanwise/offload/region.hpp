// Takes the place of the library's header of this name, and sends every kernel to the model.
#pragma once

#include <spanwise/detail/memory/dispatch.hpp>
#include <spanwise/offload/gpu.hpp>

namespace spanwise::detail {

inline constexpr bool builds_for_gpu = true;

inline bool runs_on_gpu(const queue_call&) { return true; }

template <class Kernel>
void start_kernel(queue_call& call, const Kernel& kernel, const kernel_size& size) {
  require_scratch(call, size.scratch_bytes);
  if constexpr (!requires { Kernel::is_for_cpus_only; })
    enqueue(call, [kernel, size](queue_call&) {
      gpu_model::run_teams(size.teams, Kernel::threads, size.scratch_bytes,
                           [&](index_t team, int thread) { kernel.on_gpu(team, thread); });
    });
}

template <class Light, class Heavy>
void start_light_or_heavy(queue_call& call, const Light&, index_t, const Heavy& heavy,
                          index_t teams) {
  start_kernel(call, heavy, {teams, 0});
}

}  // namespace spanwise::detail
