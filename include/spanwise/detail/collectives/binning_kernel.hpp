// The kernel of a launch that adds into integers, or in fixed point. Atomics on a few elements
// queue up, so for a small target each team, or each host thread, adds into bins of its own.
#pragma once

#include <spanwise/detail/collectives/fixed_point_target.hpp>
#include <spanwise/detail/collectives/last_team.hpp>
#include <spanwise/detail/collectives/preloaded.hpp>
#include <spanwise/detail/collectives/private_bins.hpp>
#include <spanwise/detail/launch/item_kernel.hpp>

namespace spanwise::detail {

template <class Bound>
concept can_have_bins = requires(const Bound& bound) { bound.target.bins; };

template <class Target>
concept holds_addends = gpu_pass && requires(Target target) { target.held; };

template <class Grid, class Work>
struct binning_kernel;

template <class Grid, int Leader, class Body, std::size_t... Index, class... Bound>
struct binning_kernel<
    Grid, item_work<Leader, Body, indexed_pack<std::index_sequence<Index...>, Bound...>>> {
  using work_type = item_work<Leader, Body, pack<Bound...>>;
  static constexpr int threads = binning_threads, batch = 8;
  static constexpr std::uint64_t element_sizes = work_type::element_sizes;
  static constexpr int most_bytes = 24 << 10;  // Leaves a multiprocessor room for eight teams.
  /// Counting more than these would cost more than the driver's copy does.
  static constexpr index_t most_delivering_teams = 2048;

  Grid items;
  work_type work;
  int rounds;  ///< Items for each of a GPU's threads.
  index_t teams = 0;
  unsigned* arrivals = nullptr;
  delivery result{};

  /// Gives the targets their bins, and returns how many bytes those take.
  static int assign_bins(work_type& work, index_t items) {
    int bytes = 0;
    for_each_target(work, [&](auto& target) {
      const index_t size = target.possible_bins();
      if (size > (most_bytes - bytes) / target.bins.bytes_each || items < 16 * size) return;
      target.bins = {static_cast<int>(size), bytes};
      bytes += (target.bins.bytes_each * target.bins.count + 7) / 8 * 8;
    });
    return bytes;
  }

  static bool has_use(work_type work, index_t items) { return assign_bins(work, items) != 0; }

  static void start(queue_call& call, const Grid& items, const work_type& work) {
    binning_kernel kernel{items, work, 1};
    const int bytes = assign_bins(kernel.work, items.count);
    int bins = 0;
    for_each_target(kernel.work, [&](const auto& target) { bins += target.bins.count; });
    // Enough rounds to be worth the bins, and to keep the teams that add to them to a few thousand.
    if (bins != 0)
      kernel.rounds = batch * static_cast<int>(
                                  larger(1 + bins / (2 * threads), smaller(items.count >> 22, 64)));
    kernel.teams = divide_rounding_up(items.count, index_t{threads} * kernel.rounds);
    constexpr bool is_last_step = (0 + ... + Bound::kernel_rank) != 0;
    if (is_last_step && runs_on_gpu(call) && kernel.teams > 0 &&
        kernel.teams <= most_delivering_teams) {
      kernel.arrivals = call.arrival_counter();
      kernel.result = call.request_delivery();
    }
    start_kernel(call, kernel, {kernel.teams, items.count, static_cast<std::size_t>(bytes)});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    unsigned ones_added = 0;
    work_type own = with_bins(gpu::scratch(), &ones_added, thread, threads);
    held_addends held[sizeof...(Bound)], *next = held;
    for_each_target(own, [&]<class Target>(Target& target) SPANWISE_DETAIL_INLINE {
      if constexpr (holds_addends<Target>) target.between_items = next++;
    });
    if (rounds > 1) gpu::barrier();
    const index_t first = team * threads * rounds + thread;
    run_items(own, first,
              static_cast<int>(smaller((items.count - first + threads - 1) / threads, rounds)));
    for_each_target(own, []<class Target>(const Target& target) SPANWISE_DETAIL_INLINE {
      if constexpr (holds_addends<Target>) target.let_go(*target.between_items);
    });
    if (rounds > 1) gpu::barrier();
    pass_on(own, thread, threads);
    if (result.completion == nullptr) return;
    gpu::barrier();
    if (arrives_last(arrivals, teams, thread)) deliver(result, thread, threads);
  }
#endif

  void on_host(index_t begin, index_t end) const {
    alignas(8) std::byte memory[most_bytes];
    work_type own = with_bins(memory, nullptr, 0, 1);
    run_on_host(own, items, begin, end);
    pass_on(own, 0, 1);
  }

 private:
#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void run_items(const work_type& own, index_t first, int count) const {
    // Holding an addend hides from the compiler that inputs do not change, so it would load again.
    if constexpr ((!std::is_empty_v<typename Bound::item_state> || ...) &&
                  may_hold_numbers<work_type>) {
      constexpr int ahead = batch / 2;
#pragma unroll 1
      for (; count >= ahead; count -= ahead, first += index_t{ahead} * threads) {
        const auto who = [&](index_t i)
                             SPANWISE_DETAIL_INLINE { return items.item_of(first + i * threads); };
        pack<preloaded<Bound, ahead, true>...> loaded;
#pragma unroll
        for (int i = 0; i < ahead; ++i)
          (member<Index>(loaded).load(i, member<Index>(own.bound), who(i)), ...);
        (member<Index>(loaded).demand(), ...);
#pragma unroll
        for (int i = 0; i < ahead; ++i)
          work_of<Leader>(own.body,
                          member<Index>(loaded).in_place_of(member<Index>(own.bound), i)...)
              .template enter<on_this_device>([&](const auto& run)
                                                  SPANWISE_DETAIL_INLINE { run(who(i)); });
      }
      own.template enter<on_this_device>([&](const auto& run) SPANWISE_DETAIL_INLINE {
#pragma unroll 1
        for (; count > 0; --count, first += threads) run(items.item_of(first));
      });
    } else {
      run_rounds<batch>(own, items, first, threads, count);
    }
  }
#endif

  SPANWISE_DETAIL_INLINE work_type with_bins(std::byte* memory, unsigned* ones_added, int first,
                                             int step) const {
    work_type own = work;
    for_each_target(own, [&](auto& target) SPANWISE_DETAIL_INLINE {
      target.bins.memory = memory + target.bins.offset;
      if constexpr (requires { target.bins.ones_added; }) target.bins.ones_added = ones_added;
      target.bins.clear(first, step);
    });
    return own;
  }

  SPANWISE_DETAIL_INLINE static void pass_on(const work_type& own, int first, int step) {
    for_each_target(
        own, [&](const auto& target) SPANWISE_DETAIL_INLINE { target.pass_on(first, step); });
  }

  SPANWISE_DETAIL_INLINE static void for_each_target(auto& own, const auto& visit) {
    const auto visit_if_binned = [&](auto& bound) SPANWISE_DETAIL_INLINE {
      if constexpr (can_have_bins<decltype(bound)>) visit(bound.target);
    };
    (visit_if_binned(member<Index>(own.bound)), ...);
  }
};

}  // namespace spanwise::detail
