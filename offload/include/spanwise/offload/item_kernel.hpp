// The kernel of an ordinary launch: a thread for each item on a GPU, a block of them on a CPU.
#pragma once

#include <spanwise/detail/item_work.hpp>
#include <spanwise/offload/region.hpp>

namespace spanwise::detail {

/// For pointers to a launch's memory, as opposed to scratch.
struct on_this_device {
  SPANWISE_DETAIL_INLINE auto* operator()(auto* pointer) const {
#if SPANWISE_DETAIL_GPU_PASS
    return gpu::in_global_memory(pointer);
#else
    return pointer;
#endif
  }
};

template <class Grid, class Work>
struct item_kernel {
  static constexpr int threads = 256;

  Grid items;
  Work work;

  static void start(operation& call, const Grid& items, const Work& work) {
    start_kernel(call, item_kernel{items, work},
                 {divide_rounding_up(items.count, threads), items.count});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    const index_t number = team * threads + thread;
    if (number >= items.count) return;
    work.template enter<on_this_device>([&](const auto& run)
                                            SPANWISE_DETAIL_INLINE { run(items.item_of(number)); });
  }
#endif

  SPANWISE_DETAIL_INLINE void on_host(index_t begin, index_t end) const {
    work.template enter<unadjusted>([&](const auto& run) SPANWISE_DETAIL_INLINE {
      if constexpr (Work::is_scattered) {
        SPANWISE_DETAIL_KEEP_SCALAR
        for (index_t number = begin; number < end; ++number) run(items.item_of(number));
      } else {
        items.for_each(begin, end, [&](index_t number, const auto& at) SPANWISE_DETAIL_INLINE {
          run(item<Grid::rank>{number, at});
        });
      }
    });
  }
};

/// For the collectives' own steps, which hold device views: calls `step(at)` for every item.
template <int Rank, class Order, class Step>
void start_step(operation& call, const grid<Rank, Order>& items, const Step& step) {
  using work = item_work<-1, Step, pack<>>;
  item_kernel<launch_grid<Rank, Order>, work>::start(call, items, work{step, {}});
}

}  // namespace spanwise::detail
