// Prefetches for stencils. A thread has too few registers to hold all of its loads, and so would
// wait for the memory several times over.
#pragma once

#include <spanwise/detail/launch/item_tiles.hpp>
#include <spanwise/detail/launch/item_work.hpp>
#include <spanwise/offload/device_pointer.hpp>

namespace spanwise::detail {

/// Whether it is read whole, and has the items' axes and their fastest one.
template <class Grid, class Bound>
inline constexpr bool is_stencil_input = false;
template <class Grid, class T, int Rank, class Layout>
inline constexpr bool is_stencil_input<Grid, bound_whole<view<T, Rank, Layout>>> =
    Rank == Grid::rank && sizeof(T) <= 8 &&
    unit_axis<Rank, Layout> == axis_by_speed<Rank, typename Grid::order>(0);

/// With more than two such inputs, a body has loads enough of its own.
template <class Grid, class Work>
inline constexpr bool is_light_stencil = false;
template <class Grid, int Leader, class Body, class Indices, class... Bound>
inline constexpr bool
    is_light_stencil<Grid, item_work<Leader, Body, indexed_pack<Indices, Bound...>>> =
        (is_stencil_input<Grid, Bound> || ...) && (0 + ... + is_stencil_input<Grid, Bound>) <= 2;

/// An input that is a little larger than the items has a halo, and so is surely read around them.
/// Each warp prefetches the rows of it that its items are the first to read.
template <class Grid, int Depth>
class stencil_prefetch {
 public:
  stencil_prefetch() = default;

  template <class T, class Layout>
  stencil_prefetch(const view<T, Grid::rank, Layout>& input, const Grid& items) {
    constexpr index_t widest_halos = 32;
    if (items.count < 4 * items_that_fill_a_gpu) return;  // It would be in the cache already.
    index_t last = 0;
    for (int axis = 0; axis < Grid::rank; ++axis) {
      const index_t halos = input.extent(axis) - items.extents[axis];
      if (halos < (axis == slowest ? 1 : 0) || halos > widest_halos) return;
      shift_ += (axis == slowest ? halos + Depth / 2 : halos / 2) * input.stride(axis);
      last += (input.extent(axis) - 1) * input.stride(axis);
    }
    end_ = last + 1;
  }

#if SPANWISE_DETAIL_GPU_PASS
  /// `first` is this lane's first item.
  template <class T, class Layout>
  SPANWISE_DETAIL_INLINE void start(const view<T, Grid::rank, Layout>& input,
                                    point<Grid::rank> first, unsigned lane) const {
    if (end_ == 0) return;
    // Two places reach all of a row: the next tile's warp asks for its end.
    constexpr unsigned sharers = gpu::warp_size / Depth;
    first[slowest] += lane / sharers;
    const index_t place = internals::mapping_of(input).offset(first) + shift_ +
                          static_cast<int>(lane % 2 * 16 - lane);
    if (place >= 0 && place < end_) gpu::prefetch(on_this_device{}(input.data()) + place);
  }
#endif

 private:
  static constexpr int slowest = axis_by_speed<Grid::rank, typename Grid::order>(Grid::rank - 1);

  index_t shift_ = 0, end_ = 0;  ///< In elements.
};

}  // namespace spanwise::detail
