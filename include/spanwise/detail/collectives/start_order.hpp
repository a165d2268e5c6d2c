// Numbers the teams of a kernel in which a team waits for those with lower numbers. If those had
// not started, and the waiting ones filled the GPU, the kernel would never end.
#pragma once

#include <spanwise/offload/region.hpp>

namespace spanwise::detail {

/// NVIDIA starts teams in the order of the grid, as CUB assumes too.
struct grid_order {
  static grid_order for_launch(queue_call&) { return {}; }

  SPANWISE_DETAIL_INLINE index_t number_of(index_t team, int /*thread*/) const { return team; }
};

/// AMD's GPUs of several dies do not, so each team draws its number once it runs, as in rocPRIM.
struct ticket_order {
  index_t* drawn;

  static ticket_order for_launch(queue_call& call) {
    if (!runs_on_gpu(call)) return {};
    return {static_cast<index_t*>(call.zeroed_temporary(sizeof(index_t)))};
  }

#if SPANWISE_DETAIL_GPU_PASS
  /// All threads of a team call this, once.
  SPANWISE_DETAIL_INLINE index_t number_of(index_t /*team*/, int thread) const {
    struct ticket {
      index_t number;
    };
    ticket* const own = gpu::team_storage<ticket, 1>();
    if (thread == 0)
      own->number = __atomic_fetch_add(gpu::in_global_memory(drawn), 1, __ATOMIC_RELAXED);
    gpu::barrier();
    return own->number;
  }
#endif
};

using start_order =
    std::conditional_t<builds_for_gpu && !SPANWISE_TARGET_NVIDIA, ticket_order, grid_order>;

}  // namespace spanwise::detail
