// One pass of a radix sort. Since it is stable, the size of a tile does not change the result.
//
// A CPU counts each tile's digits, scans the counts by digit and then by tile, and moves each
// tile's keys to where its counts now point. A GPU counts all passes' digits beforehand, and each
// tile looks back for the counts of those before it, as a scan does (Adinets and Merrill's
// Onesweep).
#pragma once

#include <spanwise/detail/collectives/counts_to_offsets.hpp>
#include <spanwise/detail/collectives/start_order.hpp>
#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/detail/launch/team_scan.hpp>
#include <spanwise/offload/atomic.hpp>

#include "offload/sort/digits.hpp"
#include "offload/sort/tuning.hpp"

namespace spanwise::detail::radix {

/// What the kernels of a pass share.
template <class Bits, sort_tile Shape>
struct tiled_keys {
  static constexpr int threads = Shape.threads;
  static constexpr int rows = Shape.rows;
  static_assert(threads == digits);

  const Bits* keys;
  index_t size;
  digit_reader<Bits> reader;
  index_t tiles;
  index_t* counts;

  SPANWISE_DETAIL_INLINE index_t& count_of(int digit, index_t tile) const {
    return on_this_device{}(counts)[digit * tiles + tile];
  }

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE int length_of(index_t tile) const {
    return static_cast<int>(smaller(size - tile * Shape.size(), Shape.size()));
  }

  /// Calls `visit(row, place)` for this thread's places in a tile, `first`, `first + Step` and so
  /// on. Only the last tile can be short, and the others need no test.
  template <int Step>
  SPANWISE_DETAIL_INLINE void for_each_row(index_t tile, int first, const auto& visit) const {
    if (const int length = length_of(tile); length == Shape.size()) {
#pragma unroll
      for (int row = 0; row < rows; ++row) visit(row, first + row * Step);
    } else {
#pragma unroll
      for (int row = 0; row < rows; ++row)
        if (first + row * Step < length) visit(row, first + row * Step);
    }
  }

  /// Pads a short tile with keys that stay at its end.
  template <int Step>
  SPANWISE_DETAIL_INLINE void load(index_t tile, int first, Bits (&key)[rows]) const {
    const Bits* const own = gpu::in_global_memory(keys) + tile * Shape.size() + first;
#pragma unroll
    for (Bits& padding : key) padding = reader.highest_key();
    for_each_row<Step>(tile, first, [&](int row, int) { key[row] = own[index_t{row} * Step]; });
  }

  SPANWISE_DETAIL_INLINE void read_digits(const Bits (&key)[rows], unsigned (&digit)[rows]) const {
    reader.apply([&](auto digit_of) SPANWISE_DETAIL_INLINE {
#pragma unroll
      for (int row = 0; row < rows; ++row) digit[row] = digit_of(key[row]);
    });
  }
#endif
};

/// Counts the digits of all keys, in each of the lowest `places`.
template <class Bits>
struct gpu_count_kernel {
  static constexpr int threads = 256, rows = 64 / sizeof(Bits), most_teams = 1024;

  const Bits* keys;
  index_t size, teams;
  key_kind kind;
  int places;
  index_t* totals;  ///< By place, then digit.

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    unsigned* const seen = gpu::team_storage<unsigned, sizeof(Bits) * digits>();
    for (int place = 0; place < places; ++place) seen[place * digits + thread] = 0;
    gpu::barrier();
    for (index_t first = team * threads * rows + thread; first < size;
         first += teams * threads * rows) {
      const auto present = static_cast<int>(smaller((size - first + threads - 1) / threads, rows));
      Bits key[rows] = {};
#pragma unroll
      for (int row = 0; row < rows; ++row)
        if (row < present) key[row] = gpu::in_global_memory(keys)[first + index_t{row} * threads];
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        const Bits all = digit_reader<Bits>::all_digits(kind, key[row]);
#pragma unroll
        for (int place = 0; place < int{sizeof(Bits)}; ++place)
          if (row < present && place < places)
            atomic_add(
                seen[place * digits + static_cast<unsigned>(all >> place * digit_bits) % digits],
                1U);
      }
    }
    gpu::barrier();
    for (int i = thread; i < places * digits; i += threads)
      atomic_add(gpu::in_global_memory(totals)[i], index_t{seen[i]});
  }
#endif

  void on_host(index_t, index_t) const { __builtin_trap(); }
};

template <class Bits, sort_tile Shape>
struct host_count_kernel : tiled_keys<Bits, Shape> {
  using base = tiled_keys<Bits, Shape>;
  using base::keys, base::size, base::reader, base::count_of;
  static constexpr bool is_for_cpus_only = true;

  void on_host(index_t first_tile, index_t end_tile) const {
    for (index_t tile = first_tile; tile < end_tile; ++tile) {
      int seen[digits] = {};
      const index_t end = smaller((tile + 1) * host_tile, size);
      reader.apply([&](auto digit_of) {
        for (index_t i = tile * host_tile; i < end; ++i) ++seen[digit_of(keys[i])];
      });
      for (int digit = 0; digit < digits; ++digit) count_of(digit, tile) = seen[digit];
    }
  }
};

/// `Value` is an unsigned integer, or `nothing`.
template <class Bits, class Value, sort_tile Shape>
struct move_kernel : tiled_keys<Bits, Shape> {
  using base = tiled_keys<Bits, Shape>;
  using base::keys, base::size, base::reader, base::count_of, base::threads, base::rows;
  static constexpr bool has_values = !std::is_empty_v<Value>;
  static constexpr int warps = threads / gpu::warp_size, resident_teams = Shape.resident_teams;

  const Value* values;  ///< Null stands for the keys' positions.
  Bits* moved_keys;
  Value* moved_values;
  int place;
  [[no_unique_address]] start_order order;

  /// A GPU sorts the tile here first, so that neighbouring threads store to neighbouring places.
  struct scratch {
    union {  // The values follow when the keys have left.
      Bits keys[Shape.size()];
      Value values[has_values ? Shape.size() : 1];
    };
    index_t shift[digits];  ///< From a place in the sorted tile to one in the output.
    std::uint16_t by_warp[warps][digits];
    int warp_totals[warps];
    index_t wide_totals[warps];
  };

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t team, int thread) const {
    const index_t tile = order.number_of(team, thread);
    // Sound: the launch asks for this struct's size, and scratch is aligned to 128 bytes.
    scratch& shared = *reinterpret_cast<scratch*>(gpu::scratch());
    unsigned place_of[rows];
    [[maybe_unused]] Value value[rows] = {};
    sort_into_scratch(shared, tile, thread, place_of, value);
    gpu::barrier();

    unsigned digit[rows];
    reader.apply([&](auto digit_of) SPANWISE_DETAIL_INLINE {
      this->template for_each_row<threads>(
          tile, thread, [&](int row, int from) SPANWISE_DETAIL_INLINE {
            const Bits key = shared.keys[from];
            digit[row] = digit_of(key);
            gpu::in_global_memory(moved_keys)[shared.shift[digit[row]] + from] = key;
          });
    });
    if constexpr (has_values) {
      gpu::barrier();
#pragma unroll
      for (int row = 0; row < rows; ++row) shared.values[place_of[row]] = value[row];
      gpu::barrier();
      this->template for_each_row<threads>(
          tile, thread, [&](int row, int from) SPANWISE_DETAIL_INLINE {
            gpu::in_global_memory(moved_values)[shared.shift[digit[row]] + from] =
                shared.values[from];
          });
    }
  }

  /// Each warp ranks consecutive rows of 32 keys, on its own.
  SPANWISE_DETAIL_INLINE void sort_into_scratch(scratch& shared, index_t tile, int thread,
                                                unsigned (&ranked)[rows],
                                                [[maybe_unused]] Value (&value)[rows]) const {
    constexpr int step = gpu::warp_size;
    const int warp = thread / step, lane = thread % step, first = warp * rows * step + lane;
    Bits key[rows];
    this->template load<step>(tile, first, key);
    prefetch(tile + tiles_fetched_ahead, thread);

    std::uint16_t* const seen = shared.by_warp[warp];
#pragma unroll
    for (int digit = 0; digit < digits; digit += step) seen[digit + lane] = 0;
    // At first each is a digit, and then its rank above it: registers limit the occupancy.
    this->read_digits(key, ranked);
#pragma unroll
    for (unsigned& digit : ranked) digit += rank_in_warp(digit, lane, seen) * digits;

    gpu::barrier();
    int total = 0;
    for (int other = 0; other < warps; ++other) total += shared.by_warp[other][thread];
    if (tile != 0) send(tile, thread, own_count, total);
    const int start = place_warps(shared, total, thread);
    gpu::barrier();

#pragma unroll
    for (int row = 0; row < rows; ++row) {
      ranked[row] = seen[ranked[row] % digits] + ranked[row] / digits;
      shared.keys[ranked[row]] = key[row];
    }
    // The values take the keys' registers, and arrive during the look back.
    if constexpr (has_values) {
      const index_t own = tile * Shape.size() + first;
      this->template for_each_row<step>(
          tile, first, [&](int row, int) { value[row] = value_at(own + index_t{row} * step); });
    }
    const index_t before = tile == 0 ? lower_digits(shared, thread) : look_back(tile, thread);
    send(tile, thread, running_count, before + total);
    shared.shift[thread] = before - start;
  }

  SPANWISE_DETAIL_INLINE void prefetch(index_t tile, int thread) const {
    const index_t first = tile * Shape.size() + index_t{thread} * rows;
    if (first >= size) return;
    gpu::prefetch(keys + first);
    if constexpr (has_values)
      if (values != nullptr) gpu::prefetch(values + first);
  }

  // A message has a count below one of these tags. Each pass has tags of its own, so that the
  // messages need clearing only once.
  static constexpr int own_count = 1, running_count = 2, count_bits = 56;

  SPANWISE_DETAIL_INLINE index_t* message_of(index_t tile, int digit) const {
    return gpu::in_global_memory(this->counts) + (tile + index_t{sizeof(Bits)}) * digits + digit;
  }

  SPANWISE_DETAIL_INLINE void send(index_t tile, int digit, int tag, index_t count) const {
    __atomic_store_n(message_of(tile, digit), index_t{2 * place + tag} << count_bits | count,
                     __ATOMIC_RELAXED);
  }

  SPANWISE_DETAIL_INLINE index_t lower_digits(scratch& shared, int digit) const {
    const auto add = [](index_t left, index_t right) { return left + right; };
    return scan_team_on_gpu<threads>(gpu::in_global_memory(this->counts)[place * digits + digit],
                                     index_t{0}, add, digit, shared.wide_totals)
        .before;
  }

  /// Where the keys of this digit start. The first tile sends only its running count.
  SPANWISE_DETAIL_INLINE index_t look_back(index_t tile, int digit) const {
    constexpr int batch = 2;
    for (index_t before = 0;;) {
      index_t seen[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i)
        seen[i] = __atomic_load_n(message_of(larger(tile - 1 - i, 0), digit), __ATOMIC_RELAXED);
#pragma unroll
      for (const index_t message : seen) {
        const int tag = static_cast<int>(message >> count_bits) - 2 * place;
        if (tag < own_count) break;
        before += message & ((index_t{1} << count_bits) - 1);
        if (tag == running_count) return before;
        --tile;
      }
      gpu::let_others_run();
    }
  }

  /// How often the warp has met this digit, in earlier rows and lower lanes. Adds the row to
  /// `seen`.
  SPANWISE_DETAIL_INLINE static unsigned rank_in_warp(unsigned digit, int lane,
                                                      std::uint16_t* seen) {
    const unsigned same = gpu::holding_same_byte(digit);
    gpu::warp_barrier();
    const unsigned rank = seen[digit] + std::popcount(same & ~(~0U << lane));
    gpu::warp_barrier();
    if (same >> lane == 1) seen[digit] = static_cast<std::uint16_t>(rank + 1);
    return rank;
  }

  /// Turns each warp's count of a digit into where those keys start in the sorted tile, and returns
  /// the first warp's.
  SPANWISE_DETAIL_INLINE static int place_warps(scratch& shared, int total, int digit) {
    const auto add = [](int left, int right) { return left + right; };
    const int start = scan_team_on_gpu<threads>(total, 0, add, digit, shared.warp_totals).before;
    for (int warp = 0, next = start; warp < warps; ++warp)
      next += std::exchange(shared.by_warp[warp][digit], static_cast<std::uint16_t>(next));
    return start;
  }
#endif

  // A thread's tiles are consecutive, so each digit's run goes on from where the first one's
  // starts.
  void on_host(index_t first_tile, index_t end_tile) const {
    index_t next[digits];
    for (int digit = 0; digit < digits; ++digit) next[digit] = count_of(digit, first_tile);
    const index_t end = smaller(end_tile * host_tile, size);
    reader.apply([&](auto digit_of) SPANWISE_DETAIL_INLINE {
      for (index_t i = first_tile * host_tile; i < end; ++i) {
        const Bits key = keys[i];
        const index_t to = next[digit_of(key)]++;
        moved_keys[to] = key;
        if constexpr (has_values) moved_values[to] = value_at(i);
      }
    });
  }

  SPANWISE_DETAIL_INLINE Value value_at(index_t i) const {
    if constexpr (sizeof(Value) == sizeof(index_t))
      if (values == nullptr) return i;
    return on_this_device{}(values)[i];
  }
};

}  // namespace spanwise::detail::radix
