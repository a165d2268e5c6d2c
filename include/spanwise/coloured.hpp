// In-place stencils: the cells of one colour are written while their neighbours are only read.
#pragma once

#include <spanwise/detail/launch/colour_splitter.hpp>
#include <spanwise/splits.hpp>

namespace spanwise {

/// Gives the cell at `at` the colour (`weights` . `at`) modulo `colours`.
/// The last weight must be 1 modulo `colours`.
template <int Rank>
struct colouring {
  index_t colours;      ///< From 2 to 1024.
  point<Rank> weights;  ///< One for each axis.
};

/// Two colours, as on a chessboard: enough for a stencil along the axes.
template <int Rank>
constexpr colouring<Rank> red_black() {
  return {2, point<Rank>{} + 1};
}

/// For `update`: an item for each cell of one colour whose whole stencil lies inside `memory`, so
/// pass the halo too. The body gets the cell's position in `memory`, and a `stencil_cell`.
/// Throws if an offset of the stencil leads to the same colour.
template <class Memory, int Rank, std::size_t Neighbours>
auto coloured(Memory&& memory, colouring<Rank> scheme, index_t colour,
              const point<Rank> (&stencil)[Neighbours]) {
  const auto source = as_part(std::forward<Memory>(memory));
  static_assert(decltype(source)::rank == Rank,
                "spanwise: a colouring must have the memory's rank");
  const auto splitter = detail::colour_splitter_for(source.extents(), scheme.colours,
                                                    scheme.weights, colour, stencil);
  return detail::make_split(source, splitter);
}

}  // namespace spanwise
