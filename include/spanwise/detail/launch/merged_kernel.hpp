// Runs many small launches of one kernel as one. A recording does this with those that share no
// memory.
#pragma once

#include <spanwise/detail/launch/item_kernel.hpp>

namespace spanwise::detail {

template <class Grid, class Work>
struct small_launch {
  Grid items;
  Work work;
};

template <class Grid, class Work>
struct merged_kernel {
  static constexpr int threads = 256, rounds = 4;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;

  const small_launch<Grid, Work>* launches;
  index_t teams_each;
  divider by_teams_each{teams_each};

  static void start(queue_call& call, const void* table, index_t count, index_t most_items) {
    const merged_kernel kernel{static_cast<const small_launch<Grid, Work>*>(table),
                               divide_rounding_up(most_items, index_t{threads} * rounds)};
    start_kernel(call, kernel, {count * kernel.teams_each, 0});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    const index_t which = by_teams_each.quotient(team);
    const small_launch<Grid, Work> own = gpu::in_global_memory(launches)[which];
    const index_t first = (team - which * teams_each) * threads * rounds + thread;
    const index_t end = smaller(first + index_t{threads} * rounds, own.items.count);
    // This keeps several loads in flight with only one copy of the body.
    for (index_t later = first + threads; later < end; later += threads)
      prefetch_inputs(own.work, own.items.item_of(later));
    own.work.template enter<on_this_device>([&](const auto& run) SPANWISE_DETAIL_INLINE {
#pragma unroll 1
      for (index_t number = first; number < end; number += threads) run(own.items.item_of(number));
    });
  }
#endif

  void on_host(index_t, index_t) const { __builtin_trap(); }
};

}  // namespace spanwise::detail
