// The kernel of an ordinary launch: a thread for each item on a GPU, a block of them on a CPU.
#pragma once

#include <spanwise/detail/launch/item_tiles.hpp>
#include <spanwise/detail/launch/item_work.hpp>
#include <spanwise/offload/device_pointer.hpp>
#include <spanwise/offload/region.hpp>

namespace spanwise::detail {

template <class Work, class Grid>
SPANWISE_DETAIL_INLINE inline void run_on_host(const Work& work, const Grid& items, index_t begin,
                                               index_t end) {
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

#if SPANWISE_DETAIL_GPU_PASS

/// Runs `rounds` items, `step` apart. A body's branches and atomics would leave one load in flight
/// at a time, so each batch of items first loads the numbers that it reads.
template <int Batch, class Grid, int Leader, class Body, std::size_t... Index, class... Bound>
SPANWISE_DETAIL_INLINE inline void run_rounds(
    const item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>& work,
    const Grid& items, index_t first, index_t step, int rounds) {
  [[maybe_unused]] const auto load = []<class Argument>(const Argument& bound,
                                                        const auto& who) SPANWISE_DETAIL_INLINE {
    if constexpr (Argument::is_number && !Argument::writes_element && !checked_build)
      gpu::demand(bound.get(on_this_device{}(bound.pointer()), who));
  };
  work.template enter<on_this_device>([&](const auto& run) SPANWISE_DETAIL_INLINE {
#pragma unroll 1
    for (; rounds >= Batch; rounds -= Batch, first += Batch * step) {
#pragma unroll
      for (int i = 0; i < Batch; ++i)
        (load(member<Index>(work.bound), items.item_of(first + i * step)), ...);
#pragma unroll
      for (int i = 0; i < Batch; ++i) run(items.item_of(first + i * step));
    }
#pragma unroll 1
    for (; rounds > 0; --rounds, first += step) run(items.item_of(first));
  });
}

#endif

template <class Grid, class Work>
struct item_kernel {
  static constexpr int threads = 256;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;
  static constexpr bool may_tile = builds_for_gpu && Grid::rank > 1 && Work::shares_inputs;

  [[no_unique_address]] std::conditional_t<may_tile, item_tiles<Grid::rank, typename Grid::order>,
                                           nothing> tiles;
  Grid items;
  Work work;

  static void start(queue_call& call, const Grid& items, const Work& work) {
    const index_t runs = divide_rounding_up(items.count, threads);
    if constexpr (may_tile) {
      const decltype(tiles) own(items);
      start_kernel(call, item_kernel{own, items, work},
                   {own.count() != 0 ? own.count() : runs, items.count});
    } else {
      start_kernel(call, item_kernel{{}, items, work}, {runs, items.count});
    }
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    item<Grid::rank> own{};
    if (find_item(team, thread, own))
      work.template enter<on_this_device>([&](const auto& run)
                                              SPANWISE_DETAIL_INLINE { run(own); });
  }

  SPANWISE_DETAIL_INLINE bool find_item(index_t team, int thread, item<Grid::rank>& found) const {
    if constexpr (may_tile)
      if (tiles.count() != 0) return tiles.find(items, team, thread, found);
    found = items.item_of(team * threads + thread);
    return found.number < items.count;
  }
#endif

  SPANWISE_DETAIL_INLINE void on_host(index_t begin, index_t end) const {
    if constexpr (requires { Work::host_strip; }) {
      for (; begin < end; begin += Work::host_strip)
        run_on_host(work, items, begin, smaller(begin + Work::host_strip, end));
    } else {
      run_on_host(work, items, begin, end);
    }
  }
};

/// For the collectives' own steps, which hold device views: calls `step(at)` for every item.
template <int Rank, class Order, class Step>
void start_step(queue_call& call, const grid<Rank, Order>& items, const Step& step) {
  using work = item_work<-1, Step, pack<>>;
  item_kernel<launch_grid<Rank, Order>, work>::start(call, items, work{step, {}});
}

}  // namespace spanwise::detail
