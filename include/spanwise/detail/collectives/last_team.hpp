// Lets whichever of a GPU's teams finishes last do what needs the work of all.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/offload/gpu.hpp>

#if SPANWISE_DETAIL_GPU_PASS

namespace spanwise::detail {

/// Every thread of every team calls this once. The last team then sees all that each team's thread
/// 0 has stored, or has seen through a barrier. `arrivals` is the operation's arrival counter.
SPANWISE_DETAIL_INLINE inline bool arrives_last(unsigned* arrivals, index_t teams, int thread) {
  bool* const is_last = gpu::team_storage<bool, 1>();
  if (thread == 0) {
    gpu::device_fence();
    *is_last = __atomic_add_fetch(arrivals, 1, __ATOMIC_RELAXED) == teams;
    if (*is_last) {
      *arrivals = 0;
      gpu::device_fence();
    }
  }
  gpu::barrier();
  return *is_last;
}

/// For all `threads` of the last team.
SPANWISE_DETAIL_INLINE inline void deliver(const delivery& result, int thread, int threads) {
  for (int word = thread; word < result.words; word += threads)
    result.to[word] = __atomic_load_n(result.from + word, __ATOMIC_RELAXED);
  gpu::barrier();
  if (thread == 0) gpu::tell_host(result.completion);
}

}  // namespace spanwise::detail

#endif
