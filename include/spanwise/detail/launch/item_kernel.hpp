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
    if constexpr (requires { work.list_table(); }) {
      work.list_table().for_each(begin, end, run);
    } else if constexpr (Work::is_scattered) {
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

/// Loads the numbers that an item reads. A body's branches and atomics would leave one load in
/// flight at a time, so a batch of items all do this first.
template <int Leader, class Body, std::size_t... Index, class... Bound>
SPANWISE_DETAIL_INLINE inline void load_early(
    const item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>& work,
    [[maybe_unused]] const auto& who) {
  [[maybe_unused]] const auto load =
      [&]<class Argument>(const Argument& bound) SPANWISE_DETAIL_INLINE {
        if constexpr (Argument::is_number && !Argument::writes_element && !checked_build)
          gpu::demand(bound.get(on_this_device{}(bound.pointer()), who));
      };
  (load(member<Index>(work.bound)), ...);
}

/// Starts to bring the elements that an item reads into the cache.
template <int Leader, class Body, std::size_t... Index, class... Bound>
SPANWISE_DETAIL_INLINE inline void prefetch_inputs(
    const item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>& work,
    [[maybe_unused]] const auto& who) {
  [[maybe_unused]] const auto fetch = [&]<class One>(const One& bound) SPANWISE_DETAIL_INLINE {
    if constexpr (requires { bound.index_of(who); }) {
      gpu::prefetch(&bound.index_of(who));
    } else if constexpr (One::is_element && !One::overwrites && !checked_build) {
      gpu::prefetch(&bound.get(on_this_device{}(bound.pointer()), who));
    }
  };
  (fetch(member<Index>(work.bound)), ...);
}

/// Runs `rounds` items, `step` apart.
template <int Batch, class Work, class Grid>
SPANWISE_DETAIL_INLINE inline void run_rounds(const Work& work, const Grid& items, index_t first,
                                              index_t step, int rounds) {
  work.template enter<on_this_device>([&](const auto& run) SPANWISE_DETAIL_INLINE {
#pragma unroll 1
    for (; rounds >= Batch; rounds -= Batch, first += Batch * step) {
#pragma unroll
      for (int i = 0; i < Batch; ++i) load_early(work, items.item_of(first + i * step));
#pragma unroll
      for (int i = 0; i < Batch; ++i) run(items.item_of(first + i * step));
    }
#pragma unroll 1
    for (; rounds > 0; --rounds, first += step) run(items.item_of(first));
  });
}

#endif

template <class Work>
inline constexpr bool has_small_elements = false;
template <int Leader, class Body, class Indices, class... Bound>
inline constexpr bool has_small_elements<item_work<Leader, Body, indexed_pack<Indices, Bound...>>> =
    ((element_size_of<Bound>() <= 4) && ...);

template <class Grid, class Work>
struct item_kernel {
  static constexpr int threads = 256;
  static constexpr std::uint64_t element_sizes = Work::element_sizes;
  static constexpr bool has_independent_warps = true;
  static constexpr bool may_tile = builds_for_gpu && Grid::rank > 1 && Work::shares_inputs;
  /// A stencil's neighbours along the slowest axis then come from registers. Doubles fill the
  /// memory system without that.
  static constexpr int most_depth = has_small_elements<Work> ? 4 : 1;

  struct tiling {
    item_tiles<Grid::rank, typename Grid::order> tiles;
    int depth;

    constexpr tile_shape shape() const { return {.along = Grid::rank - 1, .depth = depth}; }
  };

  [[no_unique_address]] std::conditional_t<may_tile, tiling, nothing> tiled;
  Grid items;
  Work work;

  static void start(queue_call& call, const Grid& items, const Work& work) {
    item_kernel kernel{{}, items, work};
    index_t teams = 0;
    if constexpr (may_tile)
      for (const int depth : {items.count >= items_that_fill_a_gpu ? most_depth : 1, 1}) {
        kernel.tiled.depth = depth;
        kernel.tiled.tiles = {items, kernel.tiled.shape()};
        if (teams = kernel.tiled.tiles.count(); teams != 0) break;
      }
    if (teams == 0) teams = divide_rounding_up(items.count, threads);
    start_kernel(call, kernel, {teams, items.count});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    work.template enter<on_this_device>([&](const auto& run) SPANWISE_DETAIL_INLINE {
      if constexpr (may_tile) {
        const auto line = line_of(team, thread);
        if (line.length == most_depth) {
#pragma unroll
          for (int i = 0; i < most_depth; ++i) run(line[i]);
        } else if constexpr (most_depth > 1) {
#pragma unroll 1
          for (int i = 0; i < line.length; ++i) run(line[i]);
        }
      } else if (const index_t number = team * threads + thread; number < items.count) {
        run(items.item_of(number));
      }
    });
  }

  SPANWISE_DETAIL_INLINE auto line_of(index_t team, int thread) const {
    if (tiled.tiles.count() != 0) return tiled.tiles.line_of(items, tiled.shape(), team, thread);
    const auto own = items.item_of(team * threads + thread);
    return item_line<Grid::rank, typename Grid::order>{items, own.at, Grid::rank - 1,
                                                       own.number < items.count ? 1 : 0};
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
