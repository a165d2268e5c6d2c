// The sizes of a radix sort's tiles. They change its speed and never its result.
#pragma once

#include <spanwise/point.hpp>

namespace spanwise::detail::radix {

struct sort_tile {
  int threads;
  int rows;  ///< Keys for each thread.

  constexpr int size() const { return threads * rows; }
};

/// Each fits the 47 KiB of scratch that every GPU launch can have.
/// Longer tiles store longer runs, which is what counts. A team has a thread for each digit.
constexpr sort_tile gpu_tile_for(std::size_t pair_bytes) {
  return {.threads = 256,
          .rows = pair_bytes <= 5    ? 16
                  : pair_bytes <= 9  ? 20
                  : pair_bytes <= 12 ? 13
                                     : 10};
}

/// A team brings a later one's keys and values into the cache.
inline constexpr index_t tiles_fetched_ahead = 128;

inline constexpr index_t host_tile = 1 << 13;

}  // namespace spanwise::detail::radix
