// Runs many small launches of one kernel as one. A recording does this with those that share no
// memory.
#pragma once

#include <spanwise/detail/launch/item_batch.hpp>

namespace spanwise::detail {

template <class Grid, class Work>
struct small_launch {
  Grid items;
  Work work;
};

template <class Grid, class Work>
struct merged_kernel {
  static constexpr int threads = 256, rounds = merged_share::items / threads;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;

  const small_launch<Grid, Work>* launches;
  const merged_share* shares;

  static void start(queue_call& call, const void* table, const merged_share* shares,
                    index_t teams) {
    start_kernel(call, merged_kernel{static_cast<const small_launch<Grid, Work>*>(table), shares},
                 {teams, 0});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    const merged_share share = gpu::in_global_memory(shares)[team];
    const small_launch<Grid, Work> own = gpu::in_global_memory(launches)[share.launch];
    const unsigned first = share.first + thread, end = static_cast<unsigned>(own.items.count);
    if (first >= end) return;
    run_batch<rounds>(own.work, static_cast<int>(smaller((end - first - 1) / threads + 1, rounds)),
                      [&](unsigned round) SPANWISE_DETAIL_INLINE {
                        return own.items.item_of_small(first + round * threads);
                      });
  }
#endif

  void on_host(index_t, index_t) const { __builtin_trap(); }
};

}  // namespace spanwise::detail
