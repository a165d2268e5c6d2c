// The kernel of a launch whose memory is all split into small elements. One such element for each
// thread cannot keep a GPU's memory busy, so a thread takes a packet of them.
#pragma once

#include <bit>

#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/detail/launch/packets.hpp>

namespace spanwise::detail {

template <class Bound>
inline constexpr std::size_t packed_bytes = 0;
template <class Bound>
  requires Bound::is_element
inline constexpr std::size_t packed_bytes<Bound> = sizeof(typename Bound::element_type);

template <class... Bound>
struct packing_of {
  static constexpr index_t total = (0 + ... + packed_bytes<Bound>);
  static constexpr index_t largest = [] {
    index_t most = 1;
    ((most = larger(most, packed_bytes<Bound>)), ...);
    return most;
  }();
  static constexpr index_t written = (0 + ... + (Bound::writes_element ? packed_bytes<Bound> : 0));
  /// A float that becomes something narrower would leave too few bytes in flight.
  static constexpr int width = static_cast<int>(widest_access / access_for(largest)) *
                               (largest == 4 && total < 8 && written < 4 ? 2 : 1);

  /// Several doubles for each item fill the memory system as they are. A body may use little of a
  /// large struct, which a packet would move whole.
  static constexpr bool is_worthwhile = builds_for_gpu && !checked_build &&
                                        ((Bound::is_element || Bound::is_plain_value) && ...) &&
                                        total > 0 && total* width <= 256 && largest <= 72 &&
                                        (largest != 8 || total <= 16);
};

/// Items of one thread whose numbers are `step` apart.
template <class Grid>
struct item_run {
  const Grid& items;
  index_t first, step;
  int length;

  SPANWISE_DETAIL_INLINE auto operator[](int i) const {
    return items.item_of_any(first + i * step);
  }
};

template <class Grid, class Work>
struct packet_kernel;

template <class Grid, int Leader, class Body, std::size_t... Index, class... Bound>
struct packet_kernel<
    Grid, item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>> {
  using work_type = item_work<Leader, Body, pack<Bound...>>;
  using packing = packing_of<Bound...>;
  static constexpr int threads = packet_threads, width = packing::width;
  static constexpr int staged_outputs = (0 + ... + stores_through_scratch<Bound, width>);
  static constexpr bool has_independent_warps = staged_outputs == 0;
  static constexpr std::uint64_t element_sizes = work_type::element_sizes;
  static constexpr bool may_tile = Grid::rank > 1;

  struct tiling {
    item_tiles<Grid::rank, typename Grid::order> tiles;
    tile_shape shape;
  };

  Grid items;
  work_type work;
  std::int16_t length = 1;  ///< Of a thread's run.
  std::int16_t shift = 0;   ///< A run's items are 2^shift apart.
  bool is_wide = false;     ///< Whether every whole run's packets are.
  std::int16_t lead = 0;    ///< Runs start this far before item 0, to align them.
  [[no_unique_address]] std::conditional_t<may_tile, tiling, nothing> tiled{};

  static void start(queue_call& call, const Grid& items, const work_type& work) {
    packet_kernel kernel{items, work};
    index_t teams = 0;
    if (items.count >= items_that_fill_a_gpu / (width == 2 ? 2 : 1)) {
      if ((kernel.is_evenly_spaced(member<Index>(work.bound)) && ...)) {
        kernel.plan_runs();
      } else if constexpr (may_tile) {
        teams = kernel.plan_tiles();
      }
    }
    if (teams == 0) teams = divide_rounding_up(items.count + kernel.lead, threads * kernel.length);
    start_kernel(call, kernel, {items.count == 0 ? 0 : teams, items.count});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    if constexpr (may_tile)
      if (tiled.tiles.count() != 0) {
        // Two rows of a warp fill a transposed argument's sectors, and leave the others' lines
        // long.
        constexpr unsigned warp_width = packing::largest == 1 ? 32 : 16;
        return run(tiled.tiles.template line_of<warp_width>(items, tiled.shape, team, thread),
                   thread, false);
      }
    const int lane = thread & ((1 << shift) - 1), step = 1 << shift;
    const index_t first = (team * threads + thread - lane) * length + lane - lead;
    item_run<Grid> own{items, first, step, length};
    if (first < 0 || first + ((length - 1) << shift) >= items.count) [[unlikely]] {
      const index_t skipped = (larger(-first, 0) + step - 1) >> shift;
      own.first += skipped * step;
      own.length =
          static_cast<int>(smaller((items.count - first + step - 1) >> shift, length) - skipped);
    }
    const index_t warps_first = first - index_t{thread % gpu::warp_size} * width;
    // Several staged outputs could take more shared memory than a team has.
    const bool fills_warp = staged_outputs == 1 && is_wide && warps_first >= 0 &&
                            warps_first + index_t{gpu::warp_size} * width <= items.count;
    run(own, thread, fills_warp);
  }
#endif

  SPANWISE_DETAIL_INLINE void on_host(index_t begin, index_t end) const {
    run_on_host(work, items, begin, end);
  }

 private:
  template <class One>
  bool is_evenly_spaced(const One& bound) const {
    if constexpr (!One::is_element) {
      return true;
    } else if constexpr (One::grid_type::rank == 1) {
      return true;
    } else if constexpr (One::grid_type::rank != Grid::rank) {
      return bound.whole.is_dense();
    } else {
      const auto dense = mapping<Grid::rank, typename Grid::order>::dense(items.extents);
      for (int axis = 0; axis < Grid::rank; ++axis)
        if (items.extents[axis] > 1 && bound.whole.stride(axis) != dense.strides[axis])
          return false;
      return true;
    }
  }

  void for_each_element(const auto& visit) const {
    const auto visit_if_element = [&]<class One>(const One& bound) {
      if constexpr (One::is_element) visit(bound);
    };
    (visit_if_element(member<Index>(work.bound)), ...);
  }

  /// A thread's items are adjacent if that aligns all of their packets. Otherwise they are a warp
  /// apart, so that narrow accesses coalesce.
  void plan_runs() {
    length = width;
    for (lead = 0; lead < width; ++lead) {
      is_wide = true;
      for_each_element([&]<class One>(const One& bound) {
        const auto address = __builtin_bit_cast(std::uintptr_t, bound.pointer());
        is_wide = is_wide && (One::grid_type::rank > 1 || bound.whole.is_dense()) &&
                  (address - lead * packed_bytes<One>) % access_for(width * packed_bytes<One>) == 0;
      });
      if (is_wide) return;
    }
    lead = 0;
    shift = std::countr_zero(unsigned{gpu::warp_size});
  }

  /// A thread's items lie along the fastest axis of an argument that is transposed, if one is.
  index_t plan_tiles() {
    int along = 1;
    bool have_one_shape = true;
    for_each_element([&]<class One>(const One& bound) {
      if constexpr (One::grid_type::rank == Grid::rank) {
        for (int step = 1; step < Grid::rank; ++step) {
          const int axis = axis_by_speed<Grid::rank, typename Grid::order>(step);
          if (bound.whole.stride(axis) == 1 && items.extents[axis] > 1) along = step;
        }
      } else {
        have_one_shape = have_one_shape && is_evenly_spaced(bound);
      }
    });
    if (!have_one_shape) return 0;
    tiled.shape = {along, along, width};
    tiled.tiles = {items, tiled.shape};
    return tiled.tiles.count();
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void run(const auto& own, int thread, bool fills_warp) const {
    if (own.length == width)
      return run_with(own, thread, fills_warp,
                      packet_of<Bound, width>(member<Index>(work.bound), own)...);
    work.template enter<on_this_device>([&](const auto& run_item) SPANWISE_DETAIL_INLINE {
#pragma unroll 1
      for (int i = 0; i < own.length; ++i) run_item(own[i]);
    });
  }

  SPANWISE_DETAIL_INLINE void run_with(const auto& own, [[maybe_unused]] int thread,
                                       [[maybe_unused]] bool fills_warp, auto&&... packets) const {
    for (int i = 0; i < width; ++i) {
      work_of<Leader>(work.body, packets.front(member<Index>(work.bound))...)
          .template enter<on_this_device>([&](const auto& run_item)
                                              SPANWISE_DETAIL_INLINE { run_item(own[i]); });
      (packets.rotate(), ...);
    }
    (packets.store(thread, fills_warp), ...);
  }
#endif
};

}  // namespace spanwise::detail
