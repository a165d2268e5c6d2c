// One pass of a radix sort: count each tile's digits, scan the counts by digit and then by tile,
// and move each tile's keys to where its counts now point. No team waits for another, and since the
// pass is stable, the size of a tile does not change the result.
#pragma once

#include <spanwise/detail/collectives/counts_to_offsets.hpp>
#include <spanwise/detail/launch/item_kernel.hpp>
#include <spanwise/detail/launch/team_scan.hpp>
#include <spanwise/offload/atomic.hpp>

#include "offload/sort/digits.hpp"
#include "offload/sort/tuning.hpp"

namespace spanwise::detail::radix {

/// What the two kernels of a pass share.
template <class Bits, tile_shape Shape>
struct tiled_keys {
  static constexpr int threads = Shape.threads;
  static constexpr int rows = Shape.rows;
  static_assert(threads >= digits && threads % gpu::warp_size == 0);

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

template <class Bits, tile_shape Shape>
struct count_kernel : tiled_keys<Bits, Shape> {
  using base = tiled_keys<Bits, Shape>;
  using base::keys, base::size, base::reader, base::count_of, base::threads, base::rows;

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t tile, int thread) const {
    int* const seen = gpu::team_storage<int, digits>();
    Bits key[rows];
    unsigned digit[rows];
    this->template load<threads>(tile, thread, key);
    // The highest digit starts below zero by the amount of padding.
    if (thread < digits)
      seen[thread] = thread == digits - 1 ? this->length_of(tile) - Shape.size() : 0;
    gpu::barrier();
    this->read_digits(key, digit);
#pragma unroll
    for (const unsigned found : digit) atomic_add(seen[found], 1);
    gpu::barrier();
    if (thread < digits) count_of(thread, tile) = seen[thread];
  }
#endif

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
template <class Bits, class Value, tile_shape Shape>
struct move_kernel : tiled_keys<Bits, Shape> {
  using base = tiled_keys<Bits, Shape>;
  using base::keys, base::size, base::reader, base::count_of, base::threads, base::rows;
  static constexpr bool has_values = !std::is_empty_v<Value>;
  static constexpr int warps = threads / gpu::warp_size;

  const Value* values;  ///< Null stands for the keys' positions.
  Bits* moved_keys;
  Value* moved_values;

  /// A GPU sorts the tile here first, so that neighbouring threads store to neighbouring places.
  struct scratch {
    Bits keys[Shape.size()];
    Value values[has_values ? Shape.size() : 1];
    index_t shift[digits];  ///< From a place in the sorted tile to one in the output.
    std::uint16_t by_warp[warps][digits];
    int warp_totals[warps];
  };

#if SPANWISE_DETAIL_GPU_PASS
  SPANWISE_DETAIL_INLINE void on_gpu(index_t tile, int thread) const {
    // Sound: the launch asks for this struct's size, and scratch is aligned to 128 bytes.
    scratch& shared = *reinterpret_cast<scratch*>(gpu::scratch());
    sort_into_scratch(shared, tile, thread);
    gpu::barrier();

    Bits key[rows];
    unsigned digit[rows];
#pragma unroll
    for (int row = 0; row < rows; ++row) key[row] = shared.keys[row * threads + thread];
    this->read_digits(key, digit);
    this->template for_each_row<threads>(tile, thread, [&](int row, int place) {
      const index_t to = shared.shift[digit[row]] + place;
      gpu::in_global_memory(moved_keys)[to] = key[row];
      if constexpr (has_values) gpu::in_global_memory(moved_values)[to] = shared.values[place];
    });
  }

  /// Each warp ranks consecutive rows of 32 keys, on its own.
  SPANWISE_DETAIL_INLINE void sort_into_scratch(scratch& shared, index_t tile, int thread) const {
    constexpr int step = gpu::warp_size;
    const int warp = thread / step, lane = thread % step, first = warp * rows * step + lane;
    Bits key[rows];
    this->template load<step>(tile, first, key);
    const index_t run_start = thread < digits ? count_of(thread, tile) : 0;

    std::uint16_t* const seen = shared.by_warp[warp];
#pragma unroll
    for (int digit = 0; digit < digits; digit += step) seen[digit + lane] = 0;
    unsigned ranked[rows];  // A digit, and then its rank above it: registers limit the occupancy.
    this->read_digits(key, ranked);
#pragma unroll
    for (unsigned& digit : ranked) digit += rank_in_warp(digit, lane, seen) * digits;

    [[maybe_unused]] Value value[rows] = {};
    if constexpr (has_values) {
      const index_t own = tile * Shape.size() + first;
      this->template for_each_row<step>(
          tile, first, [&](int row, int) { value[row] = value_at(own + index_t{row} * step); });
    }
    gpu::barrier();
    place_warps(shared, run_start, thread);
    gpu::barrier();

#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const unsigned place = seen[ranked[row] % digits] + ranked[row] / digits;
      shared.keys[place] = key[row];
      if constexpr (has_values) shared.values[place] = value[row];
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

  /// Turns each warp's count of each digit into where those keys start in the sorted tile.
  SPANWISE_DETAIL_INLINE static void place_warps(scratch& shared, index_t run_start, int digit) {
    int total = 0;
    if (digit < digits)
      for (int warp = 0; warp < warps; ++warp) total += shared.by_warp[warp][digit];
    const auto add = [](int left, int right) { return left + right; };
    int place = scan_team_on_gpu<threads>(total, 0, add, digit, shared.warp_totals).before;
    if (digit >= digits) return;
    shared.shift[digit] = run_start - place;
    for (int warp = 0; warp < warps; ++warp)
      place += std::exchange(shared.by_warp[warp][digit], static_cast<std::uint16_t>(place));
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
