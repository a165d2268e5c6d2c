// The kernel of a launch with a `sweep`: one thread runs the items of a line in order.
#pragma once

#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/detail/launch/line_packets.hpp>

namespace spanwise::detail {

template <int Axis, bool Backwards, class Grid, class Work>
struct sweep_kernel;

template <int Axis, bool Backwards, class Grid, int Leader, class Body, std::size_t... Index,
          class... Bound>
struct sweep_kernel<
    Axis, Backwards, Grid,
    item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>> {
  static constexpr int rank = Grid::rank;
  static_assert(Axis >= 0 && Axis < rank, "spanwise: a sweep's axis must be one of the items'");
  static_assert((0 + ... + (Bound::kernel_rank != 0)) == 1 && !requires(Body body) { body.stages; },
                "spanwise: a launch with a sweep cannot be fused, and cannot also have another "
                "sweep, a reduce or an add_into on integers; carry a struct, or launch twice");
  static_assert(!(Bound::skips_items || ...), "spanwise: a coloured split cannot be swept");

  using work_type = item_work<Leader, Body, pack<Bound...>>;
  static constexpr int threads = 64;
  static constexpr std::uint64_t element_sizes = work_type::element_sizes;
  static constexpr bool is_along_fastest = Axis == axis_by_speed<rank, typename Grid::order>(0);
  static constexpr int sweeper = (0 + ... + (Bound::kernel_rank != 0 ? int{Index} : 0));

  grid<rank, typename Grid::order> items;
  Grid lines;  ///< Their first items.
  work_type work;
  std::array<bool, sizeof...(Bound)> is_only_written;

  static void start(queue_call& call, const Grid& items, const work_type& work) {
    if (items.count == 0) return;
    grid<rank, typename Grid::order> firsts = items;
    firsts.extents[Axis] = 1;
    const sweep_kernel kernel{items, firsts, work, work_type::template passed_probes<item<rank>>()};
    start_kernel(call, kernel,
                 {divide_rounding_up(kernel.lines.count, threads), kernel.lines.count});
  }

  /// Several lines go side by side, since the steps of one wait for each other.
  void on_host(index_t first_line, index_t end_line) const {
    using carried = decltype(member<sweeper>(work.bound).initial);
    constexpr index_t band = is_along_fastest ? 4 : larger(4096 / sizeof(carried), 1);
    const index_t length = items.extents[Axis];
    alignas(carried) std::byte room[band * sizeof(carried)];
    work_type own = work;
    auto& sweep = member<sweeper>(own.bound);
    sweep.carried = reinterpret_cast<carried*>(room);  // Sound: each is made before its use.
    for (index_t first = first_line; first < end_line; first += band) {
      const index_t count = smaller(band, end_line - first);
      std::uninitialized_fill_n(sweep.carried, count, sweep.initial);
      std::array<point<rank>, is_along_fastest ? band : 0> starts;
      for (index_t i = 0; i < smaller(count, std::ssize(starts)); ++i)
        starts[i] = lines.item_of(first + i).at;
      own.template enter<unadjusted>([&](const auto& run) SPANWISE_DETAIL_INLINE {
        for (index_t step = 0; step < length; ++step) {
          const auto advance = [&](index_t line, const point<rank>& start) SPANWISE_DETAIL_INLINE {
            run(item_at(start, Backwards ? length - 1 - step : step, line - first));
          };
          if constexpr (is_along_fastest) {
            for (index_t i = 0; i < count; ++i) advance(first + i, starts[i]);
          } else {
            lines.for_each(first, first + count, advance);
          }
        }
      });
    }
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    const index_t line = team * threads + thread;
    const int lane = thread % gpu::warp_size;
    const auto present = static_cast<int>(smaller(lines.count - (line - lane), gpu::warp_size));
    if (present <= 0) return;
    const point<rank> start = lines.item_of(smaller(line, lines.count - 1)).at;
    work_type own = work;
    auto carried = member<sweeper>(own.bound).initial;
    member<sweeper>(own.bound).carried = &carried;
    constexpr int tile_bytes = gpu::warp_size * (width + 1) * static_cast<int>(largest);
    std::byte* tile = nullptr;
    if constexpr (is_along_fastest)
      tile = gpu::team_storage<std::byte, threads / gpu::warp_size * tile_bytes>() +
             thread / gpu::warp_size * tile_bytes;
    run_line(own, start, {tile, lane, present},
             line_packet<Bound, rank, width, is_along_fastest>(
                 member<Index>(own.bound), item_at(start, 0), item_at(start, 1))...);
  }
#endif

 private:
  static constexpr index_t total = (0 + ... + swept_bytes<Bound, rank>);
  static constexpr index_t largest = [] {
    index_t most = 1;
    ((most = larger(most, swept_bytes<Bound, rank>)), ...);
    return most;
  }();
  /// How many steps a GPU thread holds in registers.
  static constexpr int width = total <= 48 ? 16 : total <= 96 ? 8 : total <= 192 ? 4 : 2;

  SPANWISE_DETAIL_INLINE item<rank> item_at(point<rank> at, index_t step, index_t lane = 0) const {
    at[Axis] = step;
    return {items.number_of(at), at, lane};
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void run_line(const work_type& own, const point<rank>& start,
                                       const warp_of_lines& warp, auto&&... packets) const {
    const index_t length = items.extents[Axis], batches = (length + width - 1) / width;
#pragma unroll 1
    for (index_t batch = 0; batch < batches; ++batch) {
      const index_t first = (Backwards ? batches - 1 - batch : batch) * width;
      const auto count = static_cast<int>(smaller(length - first, width));
      (packets.load(first, is_only_written[Index] ? 0 : count, warp), ...);
      (packets.hand_to_lines(warp), ...);
#pragma unroll
      for (int turn = 0; turn < width; ++turn) {
        const int i = Backwards ? width - 1 - turn : turn;
        if (i < count && warp.lane < warp.present)
          work_of<Leader>(own.body, packets.at(member<Index>(own.bound), i)...)
              .template enter<on_this_device>(
                  [&](const auto& run) SPANWISE_DETAIL_INLINE { run(item_at(start, first + i)); });
      }
      (packets.store(first, count, warp), ...);
    }
  }
#endif
};

}  // namespace spanwise::detail
