// The sizes of a radix sort's tiles. They change its speed and never its result.
#pragma once

#include <spanwise/point.hpp>

namespace spanwise::detail::radix {

struct tile_shape {
  int threads;
  int rows;  ///< Keys for each thread.

  constexpr int size() const { return threads * rows; }
};

/// Each fits the 47 KiB of scratch that every GPU launch can have.
/// Longer tiles store longer runs, which is what counts. On an H200, a pass moved 2^24 pairs of
/// 8 bytes in 187, 168 and 146 us with 12, 16 and 20 rows; teams of 384 or 512 were no quicker.
constexpr tile_shape gpu_tile_for(std::size_t pair_bytes) {
  return {.threads = 256,
          .rows = pair_bytes <= 5    ? 16
                  : pair_bytes <= 9  ? 20
                  : pair_bytes <= 12 ? 13
                                     : 10};
}

inline constexpr index_t host_tile = 1 << 13;

}  // namespace spanwise::detail::radix
