// How `coloured` finds an item's cell.
#pragma once

#include <spanwise/detail/launch/splitters.hpp>

namespace spanwise::detail {

/// Along the last axis there is an item for every `colours` cells, which may overshoot by one.
template <int Rank, std::size_t Neighbours>
struct colour_splitter {
  static constexpr bool has_special_chunks = true;
  static constexpr bool is_stencil = true;
  static constexpr int last = Rank - 1;

  index_t colours;
  point<Rank> weights;
  index_t colour;
  std::array<point<Rank>, Neighbours> stencil;
  point<Rank> first, end;  ///< The box of cells that have all their neighbours.

  constexpr point<Rank> items(const auto&) const {
    point<Rank> count = end - first;
    count[last] = divide_rounding_up(count[last], colours);
    return count;
  }
  constexpr bool covers(const auto&) const { return false; }

  SPANWISE_DETAIL_INLINE constexpr point<Rank> cell_of(const point<Rank>& at) const {
    point<Rank> cell = first + at;
    index_t at_first = first[last];
    for (int axis = 0; axis < last; ++axis) at_first += weights[axis] * cell[axis];
    const index_t behind = colours == 2 ? at_first & 1 : at_first % colours;
    cell[last] =
        first[last] + at[last] * colours + colour - behind + (colour < behind ? colours : 0);
    return cell;
  }

  constexpr bool active(const auto&, const point<Rank>& at) const {
    return cell_of(at)[last] < end[last];
  }
  constexpr auto position(const auto&, const point<Rank>& at) const {
    return simplified(cell_of(at));
  }
  template <class T, class Layout>
  constexpr auto chunk(const view<T, Rank, Layout>& whole, const point<Rank>& at) const {
    return internals::make<stencil_cell<T, Rank, Layout, Neighbours>>(whole, cell_of(at), stencil);
  }
};

inline constexpr index_t max_colours = 1024;

/// Throws unless each offset of the stencil leads to another colour.
template <int Rank, std::size_t Neighbours>
auto colour_splitter_for(const point<Rank>& extents, index_t colours, point<Rank> weights,
                         index_t colour, const point<Rank> (&stencil)[Neighbours]) {
  if (colours < 2 || colours > max_colours || colour < 0 || colour >= colours)
    refuse(errc::invalid_argument, "coloured: colour ", colour, " of ", colours,
           " was asked for; there must be 2 to ", max_colours, ", counted from 0");
  const auto reduced = [&](index_t value) { return (value % colours + colours) % colours; };
  if (reduced(weights[Rank - 1]) != 1)
    refuse(errc::invalid_argument, "coloured: the last weight is ", weights[Rank - 1],
           "; it must be 1 modulo the number of colours");
  for (index_t& weight : weights.values) weight = reduced(weight);

  colour_splitter<Rank, Neighbours> splitter{colours, weights, colour, {}, {}, extents};
  for (std::size_t number = 0; number < Neighbours; ++number) {
    const point<Rank>& offset = splitter.stencil[number] = stencil[number];
    index_t change = 0;
    for (int axis = 0; axis < Rank; ++axis) {
      const index_t extent = extents[axis];
      const index_t reach = smaller(larger(offset[axis], -extent), extent);
      change += weights[axis] * reduced(offset[axis]);
      splitter.first[axis] = larger(splitter.first[axis], -reach);
      splitter.end[axis] = smaller(splitter.end[axis], extent - reach);
    }
    if (reduced(change) == 0)
      refuse(errc::overlap, "coloured: offset ", number,
             " of the stencil leads to a cell of the same colour; use more colours");
  }
  for (int axis = 0; axis < Rank; ++axis)
    splitter.end[axis] = larger(splitter.end[axis], splitter.first[axis]);
  return splitter;
}

}  // namespace spanwise::detail
