// Gives each GPU team a tile of items instead of a run of 256. A stencil's or a product's inputs
// are then reused in the multiprocessor's cache, and a transposed argument is read in whole lines.
#pragma once

#include <spanwise/detail/launch/grid.hpp>

namespace spanwise::detail {

/// Below this many items, a GPU has threads to spare, and so gives each only one. The model of a
/// GPU is far smaller.
inline constexpr index_t items_that_fill_a_gpu = gpu_pass && !device_pass ? 500 : 1 << 20;

/// A team's threads are 32 along the fastest axis by 8 along another. Axes count from the fastest.
struct tile_shape {
  int across = 1;
  int along = 1;  ///< The axis of each thread's own items.
  int depth = 1;  ///< How many those are.

  constexpr unsigned side(int step) const {
    return (step == 0 ? 32 : step == across ? 8 : 1) * (step == along ? depth : 1);
  }
};

/// Items of one thread that are neighbours along an axis.
template <int Rank, class Order>
struct item_line {
  const grid<Rank, Order>& items;
  point<Rank> first;
  int along;
  int length;  ///< 0 for a thread past the edge.

  SPANWISE_DETAIL_INLINE item<Rank> operator[](int i) const {
    point<Rank> at = first;
    for (int step = 1; step < Rank; ++step)
      at[axis_by_speed<Rank, Order>(step)] += step == along ? i : 0;
    return {items.number_of(at), at};
  }
};

template <int Rank, class Order>
class item_tiles {
 public:
  item_tiles() = default;
  item_tiles(const grid<Rank, Order>& items, const tile_shape& shape) {
    double tiles = 1;
    for (int step = 0; step < Rank; ++step) {
      const index_t count = divide_rounding_up(items.extents[axis(step)], shape.side(step));
      tiles *= static_cast<double>(count);
      if (count == 0 || count > max_tiles / shape.side(step)) return;
      if (step + 1 < Rank) axes_[step] = axis_tiles(static_cast<std::uint32_t>(count));
    }
    // Beyond this, idle threads at the edges cost more than the cache saves.
    if (tiles <= max_tiles && tiles * 256 * shape.depth <= 1.4 * static_cast<double>(items.size()))
      count_ = static_cast<std::uint32_t>(tiles);
  }

  /// 0 if the items are better taken in runs.
  index_t count() const { return count_; }

  /// A warp has `WarpWidth` threads along the fastest axis, and the rest across it.
  template <unsigned WarpWidth = 32>
  SPANWISE_DETAIL_INLINE item_line<Rank, Order> line_of(const grid<Rank, Order>& items,
                                                        const tile_shape& shape, index_t team,
                                                        unsigned thread) const {
    constexpr unsigned warp_height = 32 / WarpWidth;
    const unsigned warp = thread / 32, lane = thread % 32;
    const unsigned column = warp % warp_height * WarpWidth + lane % WarpWidth;
    const unsigned row = warp / warp_height * warp_height + lane / WarpWidth;

    item_line<Rank, Order> line{items, {}, shape.along, shape.depth};
    auto rest = static_cast<std::uint32_t>(team);
    for (int step = 0; step < Rank; ++step) {
      const std::uint32_t tile = step + 1 < Rank ? axes_[step].take_from(rest) : rest;
      const unsigned own = step == 0 ? column : step == shape.across ? row : 0;
      const unsigned at = tile * shape.side(step) + own * (step == shape.along ? shape.depth : 1);
      const int room = static_cast<int>(items.extents[axis(step)]) - static_cast<int>(at);
      if (room <= 0) line.length = 0;
      if (step == shape.along && room > 0 && room < line.length) line.length = room;
      line.first[axis(step)] = at;
    }
    return line;
  }

 private:
  static constexpr index_t max_tiles = index_t{1} << 30;

  static constexpr int axis(int step) { return axis_by_speed<Rank, Order>(step); }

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
