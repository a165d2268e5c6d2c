// A scan in one pass. A team looks back for the nearest tile that knows its running total, and adds
// the later tiles' totals to it, forwards, which gives the same bits whichever tile that is.
// As in CUB, this relies on the hardware starting teams in order.
#pragma once

#include <spanwise/offload/scan_tiles.hpp>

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

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE status await(T& value) const {
    std::uint64_t seen[count];
    for (bool whole = false; !whole;) {
      for (int i = 0; i < count; ++i) seen[i] = __atomic_load_n(&words[i], __ATOMIC_RELAXED);
      whole = seen[0] >> 32 != nothing_yet;
      for (int i = 1; i < count; ++i) whole = whole && seen[i] >> 32 == seen[0] >> 32;
      if (!whole) gpu::let_others_run();
    }
    std::uint32_t pieces[count];
    for (int i = 0; i < count; ++i) pieces[i] = static_cast<std::uint32_t>(seen[i]);
    __builtin_memcpy(static_cast<void*>(&value), pieces, sizeof(T));
    return static_cast<status>(seen[0] >> 32);
  }
#endif
};

template <class Reducer, class Values>
struct gpu_scan : scan_tiles<Reducer, Values> {
  using base = scan_tiles<Reducer, Values>;
  using base::combiner, base::length_of;
  using base::reducer, base::values, base::count, base::threads, base::run, base::tile;
  using T = typename Reducer::state;
  using message = tile_message<T>;

  message* tile_messages;

  static void start(operation& call, const base& scan) {
    void* const messages =
        call.zeroed_temporary(static_cast<std::size_t>(scan.tiles()) * sizeof(message));
    start_kernel(call, gpu_scan{scan, static_cast<message*>(messages)}, {scan.tiles(), 0});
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
    message* const messages = gpu::in_global_memory(tile_messages);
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
      if (is_running) gpu::lower_to(nearest, thread);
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

  void on_host(index_t, index_t) const { __builtin_trap(); }  // That is host_scan's work.
};

}  // namespace spanwise::detail
