// In-place stencils: the cells of one colour are written while their neighbours are only read.
#pragma once

#include <spanwise/splits.hpp>

namespace spanwise {

/// Gives the cell at `at` the colour (`weights` . `at`) modulo `colours`.
/// The last weight must be 1 modulo `colours`.
template <int Rank>
struct colouring {
  index_t colours;
  point<Rank> weights;
};

/// Two colours, as on a chessboard: enough for a stencil along the axes.
template <int Rank>
constexpr colouring<Rank> red_black() {
  return {2, point<Rank>{} + 1};
}

/// What a body gets from `coloured`.
template <class T, int Rank, class Layout, std::size_t Neighbours>
class stencil_cell {
 public:
  /// The item's own cell.
  constexpr T& centre() const { return whole_[at_]; }
  /// The cell at the stencil's offset of this number.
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

namespace detail {

/// Along the last axis there is an item for every `colours` cells, which may overshoot by one.
template <int Rank, std::size_t Neighbours>
struct colour_splitter {
  static constexpr bool has_special_chunks = true;
  static constexpr bool is_stencil = true;
  static constexpr int last = Rank - 1;

  colouring<Rank> scheme;
  index_t colour;
  std::array<point<Rank>, Neighbours> stencil;
  point<Rank> first, end;  ///< The box of cells that have all their neighbours.

  constexpr point<Rank> items(const auto&) const {
    point<Rank> count = end - first;
    count[last] = divide_rounding_up(count[last], scheme.colours);
    return count;
  }
  constexpr bool covers(const auto&) const { return false; }

  SPANWISE_DETAIL_INLINE constexpr point<Rank> cell_of(const point<Rank>& at) const {
    point<Rank> cell = first + at;
    index_t at_first = first[last];
    for (int axis = 0; axis < last; ++axis) at_first += scheme.weights[axis] * cell[axis];
    const index_t behind = scheme.colours == 2 ? at_first & 1 : at_first % scheme.colours;
    cell[last] = first[last] + at[last] * scheme.colours + colour - behind +
                 (colour < behind ? scheme.colours : 0);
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

}  // namespace detail

/// For `update`: an item for each cell of one colour whose whole stencil lies inside `memory`, so
/// pass the halo too. The body gets the cell's position in `memory`, and a `stencil_cell`.
/// Throws if an offset of the stencil leads to the same colour.
template <class Memory, int Rank, std::size_t Neighbours>
auto coloured(Memory&& memory, colouring<Rank> scheme, index_t colour,
              const point<Rank> (&stencil)[Neighbours]) {
  const auto source = as_part(memory);
  static_assert(decltype(source)::rank == Rank,
                "spanwise: a colouring must have the memory's rank");
  if (scheme.colours < 2 || scheme.colours > detail::max_colours || colour < 0 ||
      colour >= scheme.colours)
    detail::refuse(errc::invalid_argument, "coloured: colour ", colour, " of ", scheme.colours,
                   " was asked for; there must be 2 to ", detail::max_colours, ", counted from 0");
  const auto reduced = [&](index_t value) {
    return (value % scheme.colours + scheme.colours) % scheme.colours;
  };
  if (reduced(scheme.weights[Rank - 1]) != 1)
    detail::refuse(errc::invalid_argument, "coloured: the last weight is ",
                   scheme.weights[Rank - 1], "; it must be 1 modulo the number of colours");
  for (index_t& weight : scheme.weights.values) weight = reduced(weight);

  detail::colour_splitter<Rank, Neighbours> splitter{scheme, colour, {}, {}, source.extents()};
  for (std::size_t number = 0; number < Neighbours; ++number) {
    const point<Rank>& offset = splitter.stencil[number] = stencil[number];
    index_t change = 0;
    for (int axis = 0; axis < Rank; ++axis) {
      const index_t extent = source.extent(axis);
      const index_t reach = detail::smaller(detail::larger(offset[axis], -extent), extent);
      change += scheme.weights[axis] * reduced(offset[axis]);
      splitter.first[axis] = detail::larger(splitter.first[axis], -reach);
      splitter.end[axis] = detail::smaller(splitter.end[axis], extent - reach);
    }
    if (reduced(change) == 0)
      detail::refuse(errc::overlap, "coloured: offset ", number,
                     " of the stencil leads to a cell of the same colour; use more colours");
  }
  for (int axis = 0; axis < Rank; ++axis)
    splitter.end[axis] = detail::larger(splitter.end[axis], splitter.first[axis]);
  return detail::make_split(source, splitter);
}

}  // namespace spanwise
