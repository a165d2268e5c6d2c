// These types are what a body gets from the splits whose chunks are neither elements nor views.
#pragma once

#include <array>

#include <spanwise/view.hpp>

namespace spanwise {

/// This is the chunk that `strided` hands out when it is given runs. It holds every `count`-th run
/// of adjacent elements along each axis.
template <class T, int Rank, class Layout>
class run_view {
 public:
  /// This is the number of axes.
  static constexpr int rank = Rank;
  /// This is the type of the elements, which is const if they are read-only.
  using element_type = T;

  /// Returns the number of this chunk's elements along each axis.
  constexpr point<Rank> extents() const { return extents_; }
  /// Returns the number of this chunk's elements along one axis.
  constexpr index_t extent(int axis) const { return extents_[axis]; }
  /// Returns the number of this chunk's elements.
  constexpr index_t size() const { return detail::product(extents_); }

  /// Returns where one of this chunk's elements lies in the memory that was split.
  constexpr point<Rank> position(const point<Rank>& at) const {
    point<Rank> result;
    for (int axis = 0; axis < Rank; ++axis)
      result[axis] = first_[axis] + at[axis] / run_[axis] * period_[axis] + at[axis] % run_[axis];
    return result;
  }

  /// Returns the element at this position in the chunk.
  constexpr T& operator[](const point<Rank>& at) const {
    for (int axis = 0; axis < Rank; ++axis)
      detail::internals::require(
          whole_, at[axis] >= 0 && at[axis] < extents_[axis],
          {detail::fault_kind::index_out_of_bounds, axis, at[axis], extents_[axis]});
    return whole_[position(at)];
  }

  /// Returns the element at these indices in the chunk, one for each axis.
  template <std::integral... Index>
    requires(sizeof...(Index) == Rank)
  constexpr T& operator()(Index... indices) const {
    return (*this)[point<Rank>{indices...}];
  }

 private:
  friend struct detail::internals;

  constexpr run_view(const view<T, Rank, Layout>& whole, const point<Rank>& at,
                     const point<Rank>& count, const point<Rank>& run)
      : whole_(whole), run_(run) {
    for (int axis = 0; axis < Rank; ++axis) {
      first_[axis] = at[axis] * run[axis];
      period_[axis] = count[axis] * run[axis];
      const index_t ahead = detail::larger(whole.extent(axis) - first_[axis], 0);
      extents_[axis] =
          ahead / period_[axis] * run[axis] + detail::smaller(ahead % period_[axis], run[axis]);
    }
  }

  view<T, Rank, Layout> whole_;
  point<Rank> run_, first_, period_, extents_;
};

/// This is the chunk that `coloured` hands out: one writable cell, and its read-only neighbours.
template <class T, int Rank, class Layout, std::size_t Neighbours>
class stencil_cell {
 public:
  /// Returns the item's own cell.
  constexpr T& centre() const { return whole_[at_]; }
  /// Returns the cell that the stencil's offset of this number leads to.
  constexpr const T& neighbour(int number) const {
    const bool exists = detail::internals::require(
        whole_, number >= 0 && number < int{Neighbours},
        {detail::fault_kind::index_out_of_bounds, 0, number, Neighbours});
    return whole_[at_ + stencil_[exists ? number : 0]];
  }

 private:
  friend struct detail::internals;
  using stencil_type = std::array<point<Rank>, Neighbours>;

  constexpr stencil_cell(const view<T, Rank, Layout>& whole, const point<Rank>& at,
                         const stencil_type& stencil)
      : whole_(whole), at_(at), stencil_(stencil) {}

  view<T, Rank, Layout> whole_;
  point<Rank> at_;
  stencil_type stencil_;
};

/// This is the position that a body gets from `picked`.
struct pick {
  index_t item;   ///< This is the item's place in the list.
  index_t index;  ///< This is the list's entry at that place.
};

}  // namespace spanwise
