// A scan in tiles. A lane scans a run of values, the team scans its lanes' totals, and a tile
// starts from the totals of the tiles before it, combined strictly from the first.
//
// A GPU does this in one pass. A team looks back for the nearest tile that knows its running total
// and adds the later tiles' totals to it, forwards, which gives the same bits whichever tile that
// is. As in CUB, this relies on the hardware starting teams in order.
#pragma once

#include <spanwise/offload/item_kernel.hpp>
#include <spanwise/offload/team_scan.hpp>

namespace spanwise::detail {

/// A tile's message to later tiles. Each word has the status beside 32 bits of the value, so a
/// reader needs no fence to know that what it read belongs together.
template <class T>
struct tile_message {
  enum status : unsigned { nothing_yet, own_total, running_total };
  static constexpr int count = (sizeof(T) + 3) / 4;

  alignas(count == 2 ? 16 : 8) std::uint64_t words[count];

  SPANWISE_DETAIL_INLINE void send(status kind, const T& value) {
    std::uint32_t pieces[count] = {};
    __builtin_memcpy(pieces, &value, sizeof(T));
    for (int i = 0; i < count; ++i)
      __atomic_store_n(&words[i], std::uint64_t{kind} << 32 | pieces[i], __ATOMIC_RELAXED);
  }

  SPANWISE_DETAIL_INLINE status await(T& value) const {
    std::uint64_t seen[count];
    for (bool whole = false; !whole;) {
      for (int i = 0; i < count; ++i) seen[i] = __atomic_load_n(&words[i], __ATOMIC_RELAXED);
      whole = seen[0] >> 32 != nothing_yet;
      for (int i = 1; i < count; ++i) whole = whole && seen[i] >> 32 == seen[0] >> 32;
    }
    std::uint32_t pieces[count];
    for (int i = 0; i < count; ++i) pieces[i] = static_cast<std::uint32_t>(seen[i]);
    __builtin_memcpy(static_cast<void*>(&value), pieces, sizeof(T));
    return static_cast<status>(seen[0] >> 32);
  }
};

/// `Values` has `load(i)`, `store(i, before, through)` and `store_total(total)`. All of a tile is
/// loaded before any of it is stored, so a scan can be in place.
template <class Reducer, class Values>
struct scan_kernel {
  using T = typename Reducer::state;
  using message = tile_message<T>;
  static_assert(sizeof(T) <= 64, "spanwise: a scanned type has 64 bytes at most");

  static constexpr int threads = 256;
  /// Part of the numeric contract. Larger types have shorter runs, to fit in shared memory.
  static constexpr int run = sizeof(T) <= 8 ? 16 : sizeof(T) <= 32 ? 4 : 2;
  static constexpr int tile = threads * run;

  enum class host_step { total_each_tile, chain_tiles, scan_each_tile };

  Reducer reducer;
  Values values;
  index_t count;
  void* tile_states;  ///< A `message` for each tile on a GPU, and a `T` on a CPU.
  host_step step;

  static void start(operation& call, const Reducer& reducer, const Values& values, index_t count) {
    scan_kernel kernel{reducer, values, count, nullptr, host_step::total_each_tile};
    const index_t tiles = kernel.tiles();
    if (runs_on_gpu(call)) {
      kernel.tile_states = call.zeroed_temporary(static_cast<std::size_t>(tiles) * sizeof(message));
      return start_kernel(call, kernel, {tiles, 0});
    }
    kernel.tile_states = temporary_for<T>(call, tiles);
    start_kernel(call, kernel, {tiles, tiles});
    kernel.step = host_step::chain_tiles;
    start_kernel(call, kernel, {1, 1});
    kernel.step = host_step::scan_each_tile;
    start_kernel(call, kernel, {tiles, tiles});
  }

  index_t tiles() const { return larger(1, divide_rounding_up(count, tile)); }
  SPANWISE_DETAIL_INLINE int length_of(index_t number) const {
    return static_cast<int>(smaller(count - number * tile, tile));
  }
  SPANWISE_DETAIL_INLINE auto combiner() const {
    return [this](const T& left, const T& right) { return reducer.combine(left, right); };
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t number, int thread) const {
    // A spare element after each run keeps both runs and rows free of bank conflicts.
    T* const shared = gpu::team_storage<T, threads*(run + 1)>();
    const auto place = [](int i) { return i + static_cast<int>(static_cast<unsigned>(i) / run); };
    T* const own = shared + thread * (run + 1);
    const index_t first = number * tile;
    const int length = length_of(number);

    T loaded[run];
#pragma unroll
    for (int i = 0; i < run; ++i)
      loaded[i] = i * threads + thread < length ? values.load(first + i * threads + thread)
                                                : reducer.identity();
#pragma unroll
    for (int i = 0; i < run; ++i) shared[place(i * threads + thread)] = loaded[i];
    gpu::barrier();

    T total = own[0];
#pragma unroll
    for (int i = 1; i < run; ++i) total = reducer.combine(total, own[i]);
    const auto lanes = scan_team_on_gpu<threads>(total, reducer.identity(), combiner(), thread,
                                                 gpu::team_storage<T, threads / gpu::group_size>());
    const T before_tile = look_back(number, lanes.total, thread);

    T running = reducer.combine(before_tile, lanes.before);
#pragma unroll
    for (int i = 0; i < run; ++i) own[i] = running = reducer.combine(running, own[i]);
    gpu::barrier();

#pragma unroll
    for (int row = 0; row < run; ++row) {
      const int i = row * threads + thread;
      if (i < length)
        values.store(first + i, i == 0 ? before_tile : shared[place(i - 1)], shared[place(i)]);
    }
    if (thread == 0 && first + tile >= count)
      values.store_total(length == 0 ? before_tile : shared[place(length - 1)]);
  }

  /// Publishes this tile's totals, and returns the combination of all earlier tiles.
  SPANWISE_DETAIL_INLINE T look_back(index_t number, const T& total, int thread) const {
    message* const messages = gpu::in_global_memory(static_cast<message*>(tile_states));
    if (thread == 0) messages[number].send(message::own_total, total);

    T* const seen = gpu::team_storage<T, threads>();
    int* const nearest = gpu::team_storage<int, 1>();
    if (thread == 0) *nearest = threads;
    const index_t earlier = number - 1 - thread;
    for (bool found = false; !found;) {
      gpu::barrier();
      T value = reducer.identity();
      const bool is_running =
          earlier < 0 || messages[earlier].await(value) == message::running_total;
      seen[thread] = value;
      if (is_running) __atomic_fetch_min(nearest, thread, __ATOMIC_RELAXED);
      gpu::barrier();
      found = *nearest < threads;
    }
    if (thread == 0) {
      T before = seen[*nearest];
#pragma unroll 8
      for (int i = *nearest - 1; i >= 0; --i) before = reducer.combine(before, seen[i]);
      messages[number].send(message::running_total, reducer.combine(before, total));
      seen[0] = before;
    }
    gpu::barrier();
    return seen[0];
  }
#endif

  void on_host(index_t first_tile, index_t end_tile) const {
    T* const states = static_cast<T*>(tile_states);
    if (step == host_step::chain_tiles) {
      T running = reducer.identity();
      for (index_t number = 0; number < tiles(); ++number)
        running = reducer.combine(running, std::exchange(states[number], running));
      return;
    }
    for (index_t number = first_tile; number < end_tile; ++number) {
      T before_lane[threads];
      const T total = scan_lanes(number, before_lane);
      if (step == host_step::total_each_tile) {
        states[number] = total;
      } else {
        scan_runs(number, states[number], before_lane);
      }
    }
  }

 private:
  T scan_lanes(index_t number, T* before_lane) const {
    const index_t first = number * tile;
    const auto total_runs = [&](const auto& load) SPANWISE_DETAIL_INLINE {
      for (int lane = 0; lane < threads; ++lane) {
        T total = load(lane * run);
        for (int i = 1; i < run; ++i) total = reducer.combine(total, load(lane * run + i));
        before_lane[lane] = total;
      }
    };
    if (const int length = length_of(number); length == tile) {
      total_runs([&](int i) { return values.load(first + i); });
    } else {
      total_runs([&](int i) { return i < length ? values.load(first + i) : reducer.identity(); });
    }
    return scan_team_on_host<threads>(before_lane, reducer.identity(), combiner());
  }

  void scan_runs(index_t number, const T& before_tile, const T* before_lane) const {
    const index_t end = number * tile + length_of(number);
    T previous = before_tile;
    for (index_t first = number * tile; first < end; first += run) {
      T running = reducer.combine(before_tile, *before_lane++);
      for (index_t i = first; i < smaller(first + run, end); ++i) {
        running = reducer.combine(running, values.load(i));
        values.store(i, std::exchange(previous, running), running);
      }
    }
    if (end == count) values.store_total(previous);
  }
};

}  // namespace spanwise::detail
