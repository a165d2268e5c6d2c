// The kernel of an ordinary launch: a thread for each item on a GPU, a block of them on a CPU.
#pragma once

#include <spanwise/detail/launch/held_outputs.hpp>
#include <spanwise/detail/launch/stencil_inputs.hpp>
#include <spanwise/offload/region.hpp>

namespace spanwise::detail {

/// `HasShortRows` keeps the compiler from calling `memmove` for each row of a copy. Across a halo,
/// that would take longer than the copy.
template <bool HasShortRows = false, class Work, class Grid>
SPANWISE_DETAIL_INLINE inline void run_on_host(const Work& work, const Grid& items, index_t begin,
                                               index_t end) {
  work.template enter<unadjusted>([&](const auto& run) SPANWISE_DETAIL_INLINE {
    if constexpr (requires { work.list_table(); }) {
      work.list_table().for_each(begin, end, run);
    } else if constexpr (Work::is_scattered) {
      SPANWISE_DETAIL_KEEP_SCALAR
      for (index_t number = begin; number < end; ++number) {
#ifndef __clang__
        asm volatile("" ::);  // Before GCC 14, no pragma keeps a loop scalar.
#endif
        run(items.item_of(number));
      }
    } else {
      items.for_each(begin, end, [&](index_t number, const auto& at) SPANWISE_DETAIL_INLINE {
        if constexpr (HasShortRows) asm volatile("" ::);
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

/// Whether each item reads one element of it.
template <class Bound>
inline constexpr bool is_streamed_input =
    (Bound::is_element || requires(Bound bound) { bound.splitter.table; }) && !Bound::overwrites &&
    !checked_build;

/// Calls `visit(address_for)` for each such argument.
template <int Leader, class Body, std::size_t... Index, class... Bound>
SPANWISE_DETAIL_INLINE inline void for_each_streamed_input(
    const item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>& work,
    [[maybe_unused]] const auto& visit) {
  [[maybe_unused]] const auto take = [&]<class One>(const One& bound) SPANWISE_DETAIL_INLINE {
    if constexpr (is_streamed_input<One>) {
      visit([&](const auto& who) SPANWISE_DETAIL_INLINE {
        return &bound.get(on_this_device{}(bound.pointer()), who);
      });
    }
  };
  (take(member<Index>(work.bound)), ...);
}

/// Starts to bring the elements that an item reads into the cache.
SPANWISE_DETAIL_INLINE inline void prefetch_inputs(const auto& work, const auto& who) {
  for_each_streamed_input(work, [&](const auto& address_for)
                                    SPANWISE_DETAIL_INLINE { gpu::prefetch(address_for(who)); });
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
  /// Host threads share out runs of this many items. Waking one costs as much as copying thousands.
  static constexpr index_t grain =
      requires(Work work) { work.body.writes_whole_elements; } ? 4096 : 1;
  static constexpr bool may_tile = builds_for_gpu && Grid::rank > 1 && Work::shares_inputs;
  /// A stencil's neighbours along the slowest axis then come from registers, and its items share
  /// the work of finding their addresses.
  static constexpr int most_depth =
      (has_small_elements<Work> ? 4 : 2) * (Grid::rank > 2 && is_light_stencil<Grid, Work> ? 2 : 1);
  static constexpr index_t fewest_for_depth =
      items_that_fill_a_gpu / (has_small_elements<Work> ? 1 : 2);

  struct tiling {
    item_tiles<Grid::rank, typename Grid::order> tiles;
    int depth;
    [[no_unique_address]] std::conditional_t<is_light_stencil<Grid, Work>,
                                             std::array<stencil_prefetch<Grid, most_depth>, 2>,
                                             nothing> prefetches;

    constexpr tile_shape shape() const { return {.along = Grid::rank - 1, .depth = depth}; }
  };

  [[no_unique_address]] std::conditional_t<may_tile, tiling, nothing> tiled;
  Grid items;
  Work work;

  SPANWISE_DETAIL_INLINE static void for_each_stencil(auto& kernel, const auto& visit) {
    if constexpr (may_tile && is_light_stencil<Grid, Work>) {
      int number = 0;
      for_each_member(kernel.work.bound,
                      [&]<class Bound>(const Bound& bound) SPANWISE_DETAIL_INLINE {
                        if constexpr (is_stencil_input<Grid, Bound>)
                          visit(kernel.tiled.prefetches[number++], bound.whole);
                      });
    }
  }

  static void start(queue_call& call, const Grid& items, const Work& work) {
    item_kernel kernel{{}, items, work};
    index_t teams = 0;
    if constexpr (may_tile)
      for (const int depth : {items.count >= fewest_for_depth ? most_depth : 1, 1}) {
        kernel.tiled.depth = depth;
        kernel.tiled.tiles = {items, kernel.tiled.shape()};
        if (teams = kernel.tiled.tiles.count(); teams != 0) break;
      }
    if (teams != 0)
      for_each_stencil(kernel,
                       [&](auto& prefetch, const auto& input) { prefetch = {input, items}; });
    if (teams == 0) teams = divide_rounding_up(items.count, threads);
    start_kernel(call, kernel, {teams, divide_rounding_up(items.count, grain)});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    if constexpr (may_tile) {
      const auto line = line_of(team, thread);
      for_each_stencil(*this, [&](const auto& prefetch, const auto& input) SPANWISE_DETAIL_INLINE {
        prefetch.start(input, line.first, thread % gpu::warp_size);
      });
      if (line.length == most_depth) return run_then_store<most_depth>(work, line);
#pragma unroll 1
      for (int i = 0; i < line.length; ++i) {
        // If the optimiser knew i, it would keep a pointer for each of the body's accesses.
        const decltype(line[i]) own[] = {line[gpu::opaque(i)]};
        run_then_store<1>(work, own);
      }
    } else if (const index_t number = team * threads + thread; number < items.count) {
      const item<Grid::rank> own[] = {items.item_of_any(number)};
      run_then_store<1>(work, own);
    }
  }

  SPANWISE_DETAIL_INLINE auto line_of(index_t team, int thread) const {
    if (tiled.tiles.count() != 0) return tiled.tiles.line_of(items, tiled.shape(), team, thread);
    const auto own = items.item_of(team * threads + thread);
    return item_line<Grid::rank, typename Grid::order>{items, own.at, Grid::rank - 1,
                                                       own.number < items.count ? 1 : 0};
  }
#endif

  SPANWISE_DETAIL_INLINE void on_host(index_t begin, index_t end) const {
    if constexpr (grain > 1) begin *= grain, end = smaller(end * grain, items.count);
    if constexpr (requires { Work::host_strip; }) {
      for (; begin < end; begin += Work::host_strip)
        run_on_host(work, items, begin, smaller(begin + Work::host_strip, end));
    } else {
      if constexpr (grain > 1 && Grid::rank > 1)
        if (items.extents[axis_by_speed<Grid::rank, typename Grid::order>(0)] <= 4)
          return run_on_host<true>(work, items, begin, end);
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
