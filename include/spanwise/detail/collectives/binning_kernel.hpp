// The kernel of a launch that adds into integers. Atomics on a few elements queue up, so for a
// small target each team, or each host thread, adds into bins of its own and passes their totals
// on.
#pragma once

#include <spanwise/detail/collectives/last_team.hpp>
#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/offload/atomic.hpp>

namespace spanwise::detail {

inline constexpr int binning_threads = 256;

/// On the host a bin is a `T`. A GPU's shared memory adds 32 bits in one instruction and 64 only in
/// a retry loop, so there a wide bin is three words: a count of ones, and the halves of all else.
template <class T>
struct private_bins {
  using bin = std::make_unsigned_t<T>;  // So that sums wrap.
  static constexpr int bytes_each = sizeof(T) == 4 ? 4 : 12;
  static constexpr bool in_words = gpu_pass && sizeof(T) == 8;

  int count = 0;  ///< 0 if additions go straight to the target.
  int offset = 0;
  // Set by the kernel.
  std::byte* memory = nullptr;
  unsigned* ones_added = nullptr;  ///< By this thread.

  SPANWISE_DETAIL_INLINE void add(index_t element, T addend) const {
    const auto value = static_cast<bin>(addend);
    if constexpr (!gpu_pass) {
      bins()[element] += value;
    } else if constexpr (!in_words) {
      atomic_add(bins()[element], value);
    } else if (value == 1 && *ones_added < most_ones) {
      // With no carry to look for, NVIDIA adds a whole warp's ones to a bin at once.
      ++*ones_added;
      atomic_add(words(0)[element], 1U);
    } else {
      const auto low = static_cast<std::uint32_t>(value);
      const bool carries = atomic_add(words(1)[element], low) > ~low;
      if (const auto high = static_cast<std::uint32_t>((value >> 32) + carries); high != 0)
        atomic_add(words(2)[element], high);
    }
  }

  SPANWISE_DETAIL_INLINE void clear(int first, int step) const {
    for (int element = first; element < count; element += step) {
      if constexpr (in_words) {
        words(0)[element] = words(1)[element] = words(2)[element] = 0;
      } else {
        bins()[element] = 0;
      }
    }
  }

  SPANWISE_DETAIL_INLINE void pass_on(T* target, int first, int step) const {
    for (int element = first; element < count; element += step)
      if (const bin sum = total(element); sum != 0)
        atomic_add(target[element], static_cast<T>(sum));
  }

 private:
  static constexpr unsigned most_ones = UINT32_MAX / binning_threads;

  SPANWISE_DETAIL_INLINE bin total(int element) const {
    if constexpr (in_words) {
      return (bin{words(2)[element]} << 32 | words(1)[element]) + words(0)[element];
    } else {
      return bins()[element];
    }
  }

  void* start() const { return memory + offset; }
  bin* bins() const { return static_cast<bin*>(start()); }
  std::uint32_t* words(index_t which) const {
    return static_cast<std::uint32_t*>(start()) + which * count;
  }
};

template <class Bound>
concept can_have_bins = requires(const Bound& bound) { bound.target.bins; };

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

  static void start(queue_call& call, const Grid& items, const work_type& work) {
    binning_kernel kernel{items, work, 1};
    int bytes = 0, bins = 0;
    for_each_target(kernel.work, [&](auto& target) {
      const index_t size = target.sums.size();
      if (!target.sums.is_dense() || size > (most_bytes - bytes) / target.bins.bytes_each ||
          items.count < 16 * size)
        return;
      target.bins = {static_cast<int>(size), bytes};
      bytes += (target.bins.bytes_each * target.bins.count + 7) / 8 * 8;
      bins += target.bins.count;
    });
    // Enough rounds to be worth the bins, and to keep the teams that add to them to a few thousand.
    if (bins != 0)
      kernel.rounds = batch * static_cast<int>(
                                  larger(1 + bins / (2 * threads), smaller(items.count >> 23, 64)));
    kernel.teams = divide_rounding_up(items.count, index_t{threads} * kernel.rounds);
    if (runs_on_gpu(call) && kernel.teams > 0 && kernel.teams <= most_delivering_teams) {
      kernel.arrivals = call.arrival_counter();
      kernel.result = call.request_delivery();
    }
    start_kernel(call, kernel, {kernel.teams, items.count, static_cast<std::size_t>(bytes)});
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    unsigned ones_added = 0;
    const work_type own = with_bins(gpu::scratch(), &ones_added, thread, threads);
    if (rounds > 1) gpu::barrier();
    const index_t first = team * threads * rounds + thread;
    run_rounds<batch>(
        own, items, first, threads,
        static_cast<int>(smaller((items.count - first + threads - 1) / threads, rounds)));
    if (rounds > 1) gpu::barrier();
    pass_on(own, thread, threads);
    if (result.completion == nullptr) return;
    gpu::barrier();
    if (arrives_last(arrivals, teams, thread)) deliver(result, thread, threads);
  }
#endif

  void on_host(index_t begin, index_t end) const {
    alignas(8) std::byte memory[most_bytes];
    const work_type own = with_bins(memory, nullptr, 0, 1);
    run_on_host(own, items, begin, end);
    pass_on(own, 0, 1);
  }

 private:
  SPANWISE_DETAIL_INLINE work_type with_bins(std::byte* memory, unsigned* ones_added, int first,
                                             int step) const {
    work_type own = work;
    for_each_target(own, [&](auto& target) SPANWISE_DETAIL_INLINE {
      target.bins.memory = memory;
      target.bins.ones_added = ones_added;
      target.bins.clear(first, step);
    });
    return own;
  }

  SPANWISE_DETAIL_INLINE static void pass_on(const work_type& own, int first, int step) {
    for_each_target(own, [&](const auto& target) SPANWISE_DETAIL_INLINE {
      target.bins.pass_on(on_this_device{}(target.sums.data()), first, step);
    });
  }

  SPANWISE_DETAIL_INLINE static void for_each_target(auto& own, const auto& visit) {
    const auto visit_if_binned = [&](auto& bound) SPANWISE_DETAIL_INLINE {
      if constexpr (can_have_bins<decltype(bound)>) visit(bound.target);
    };
    (visit_if_binned(member<Index>(own.bound)), ...);
  }
};

}  // namespace spanwise::detail
