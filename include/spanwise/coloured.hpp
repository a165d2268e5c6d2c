// A coloured split updates a stencil in place. The cells of one colour are written, while their
// neighbours, which have other colours, are only read.
#pragma once

#include <spanwise/detail/launch/colour_splitter.hpp>
#include <spanwise/splits.hpp>

namespace spanwise {

/// A colouring gives the cell at `at` the dot product of `weights` and `at`, modulo `colours`, as
/// its colour.
template <int Rank>
struct colouring {
  index_t colours;      ///< This must be from 2 to 1024.
  point<Rank> weights;  ///< Each axis has one. The last must be 1 modulo `colours`.
};

/// Returns the two colours of a chessboard, which are enough for a stencil along the axes.
template <int Rank>
constexpr colouring<Rank> red_black() {
  return {2, point<Rank>{} + 1};
}

/// Makes an item for each cell of one colour whose whole stencil lies inside `memory`, so pass the
/// halo too. The body gets the cell's position in `memory`, and a `stencil_cell`. Use it with
/// `update`, as the launch's only split. Throws if an offset of the stencil leads to the same
/// colour.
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
