// The sizes of a radix sort's tiles. They change its speed and never its result.
#pragma once

#include <spanwise/point.hpp>

namespace spanwise::detail::radix {

struct sort_tile {
  int threads;
  int rows;  ///< Keys for each thread.
  int resident_teams;

  constexpr int size() const { return threads * rows; }
};

/// Each fits the 47 KiB of scratch that every GPU launch can have.
/// Longer tiles store longer runs, which is what counts. A team has a thread for each digit.
constexpr sort_tile gpu_tile_for(std::size_t key_bytes, std::size_t value_bytes) {
  if (value_bytes < 4) return {.threads = 256, .rows = 16, .resident_teams = 3};
  return {.threads = 256, .rows = key_bytes + value_bytes == 8 ? 24 : 16, .resident_teams = 2};
}

/// A team brings a later one's keys and values into the cache.
inline constexpr index_t tiles_fetched_ahead = 128;

inline constexpr index_t host_tile = 1 << 13;

}  // namespace spanwise::detail::radix
