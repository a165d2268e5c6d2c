// The kernel of a launch over the arrays of a list. Finding an item takes several dependent loads,
// so a GPU's thread finds a few items at once.
#pragma once

#include <spanwise/detail/launch/item_batch.hpp>

namespace spanwise::detail {

template <class Grid, class Work>
struct list_kernel {
  static constexpr int threads = 256, most_rounds = 4;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;
  static constexpr bool has_independent_warps = true;

  Grid items;
  Work work;
  index_t rounds;

  static void start(queue_call& call, const Grid& items, const Work& work) {
    const index_t rounds = items.count >= items_that_fill_a_gpu ? most_rounds : 1;
    start_kernel(call, list_kernel{items, work, rounds},
                 {divide_rounding_up(items.count, threads * rounds), items.count});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    index_t first = team * threads * rounds + thread;
    const index_t end = smaller(first + threads * rounds, items.count);
    // There is a second turn only where an array ends.
    while (first < end) {
      const index_t array = work.list_table().array_of(first);
      const auto box = work.list_table()[array];
      if (box.items.count > INT32_MAX) {
        run_batch<1>(work, 1,
                     [&](int) SPANWISE_DETAIL_INLINE { return box.item_of(array, first); });
        first += threads;
        continue;
      }
      const auto place = static_cast<unsigned>(first - box.first_item);
      const unsigned count =
          (static_cast<unsigned>(smaller(end - box.first_item, box.items.count)) - place - 1) /
              threads +
          1;
      run_batch<most_rounds>(
          work, static_cast<int>(count), [&](unsigned round) SPANWISE_DETAIL_INLINE {
            return box.item_at(array, box.items.item_of_small(place + round * threads));
          });
      first += index_t{count} * threads;
    }
  }
#endif

  SPANWISE_DETAIL_INLINE void on_host(index_t begin, index_t end) const {
    run_on_host(work, items, begin, end);
  }
};

}  // namespace spanwise::detail
