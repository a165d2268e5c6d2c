// Gives each GPU team a tile of 8 x 32 items instead of a run of 256, so that a stencil's or a
// product's inputs are reused in the multiprocessor's cache.
#pragma once

#include <spanwise/detail/launch/grid.hpp>

namespace spanwise::detail {

template <int Rank, class Order>
class item_tiles {
 public:
  static constexpr unsigned width = 32, height = 8;

  explicit item_tiles(const grid<Rank, Order>& items) {
    double tiles = 1;
    for (int step = 0; step < Rank; ++step) {
      const index_t count = divide_rounding_up(items.extents[axis(step)], side(step));
      tiles *= static_cast<double>(count);
      if (count == 0 || count > max_tiles / 32) return;
      if (step + 1 < Rank) axes_[step] = axis_tiles(static_cast<std::uint32_t>(count));
    }
    // Beyond this, idle threads at the edges cost more than the cache saves.
    if (tiles <= max_tiles && tiles * width * height <= 1.4 * static_cast<double>(items.size()))
      count_ = static_cast<std::uint32_t>(tiles);
  }

  /// 0 if the items are better taken in runs.
  index_t count() const { return count_; }

  /// May lie past the items' edge, which the result says.
  SPANWISE_DETAIL_INLINE bool find(const grid<Rank, Order>& items, index_t team, int thread,
                                   item<Rank>& found) const {
    auto rest = static_cast<std::uint32_t>(team);
    bool inside = true;
    for (int step = 0; step < Rank; ++step) {
      const std::uint32_t tile = step + 1 < Rank ? axes_[step].take_from(rest) : rest;
      const auto lane = static_cast<unsigned>(thread);
      const unsigned at = tile * side(step) + (step == 0   ? lane % width
                                               : step == 1 ? lane / width
                                                           : 0);
      inside = inside && (step > 1 || at < static_cast<unsigned>(items.extents[axis(step)]));
      found.at[axis(step)] = at;
    }
    found.number = items.number_of(found.at);
    return inside;
  }

 private:
  static constexpr index_t max_tiles = index_t{1} << 30;

  static constexpr int axis(int step) { return axis_by_speed<Rank, Order>(step); }
  static constexpr unsigned side(int step) { return step == 0 ? width : step == 1 ? height : 1; }

  /// The 32-bit form of `divider`, exact below 2^31.
  struct axis_tiles {
    axis_tiles() = default;
    explicit axis_tiles(std::uint32_t tiles)
        : count(tiles),
          shift(tiles == 1 ? 0 : 32 - __builtin_clz(tiles - 1)),
          multiplier(
              static_cast<std::uint32_t>((((std::uint64_t{1} << shift) - tiles) << 32) / tiles) +
              1) {}

    /// Divides `number`, and returns the remainder.
    SPANWISE_DETAIL_INLINE std::uint32_t take_from(std::uint32_t& number) const {
      const std::uint32_t before = number;
      number =
          (static_cast<std::uint32_t>(std::uint64_t{before} * multiplier >> 32) + before) >> shift;
      return before - number * count;
    }

    std::uint32_t count = 0, shift = 0, multiplier = 0;
  };

  std::uint32_t count_ = 0;
  axis_tiles axes_[Rank - 1];
};

}  // namespace spanwise::detail
