// A split divides memory into disjoint chunks, one for each work item. Each of these takes an
// array, a part, host memory, or a handle inside a team kernel.
//
// Sizes, counts and runs must be positive. Otherwise the host throws, and in a checked build a team
// kernel reports it.
#pragma once

#include <spanwise/detail/launch/splitters.hpp>

namespace spanwise {

/// Makes an item for each element. The body gets a reference to it.
template <class Memory>
constexpr auto elements(Memory&& memory) {
  return detail::make_split(detail::source_of(std::forward<Memory>(memory)),
                            detail::element_splitter{});
}

/// Makes an item for each box of `extents`, clipped at the far edges. The body gets a view.
template <class Memory>
constexpr auto tiles(Memory&& memory, const detail::point_for<Memory>& extents) {
  auto source = detail::source_of(std::forward<Memory>(memory));
  return detail::make_split(source, detail::tile_splitter{detail::positive(source, extents)});
}

/// Makes an item for each `size` consecutive elements of one axis. The body gets a view, and the
/// last one may be short.
template <class Memory>
constexpr auto chunks(Memory&& memory, index_t size) {
  static_assert(detail::source_type<Memory>::rank == 1,
                "spanwise: chunks needs one axis; use tiles, or chunks of flat()");
  return tiles(std::forward<Memory>(memory), size);
}

/// Makes `count` items along each axis. Item i gets a view of the elements i, i + count and so on,
/// which may be empty. Neighbouring items then touch neighbouring elements, so a GPU's accesses
/// coalesce.
template <class Memory>
constexpr auto strided(Memory&& memory, const detail::point_for<Memory>& count) {
  auto source = detail::source_of(std::forward<Memory>(memory));
  return detail::make_split(source, detail::stride_splitter{detail::positive(source, count)});
}

/// Splits as above, with runs of `run` adjacent elements in place of single ones. The body gets a
/// `run_view`.
template <class Memory>
constexpr auto strided(Memory&& memory, const detail::point_for<Memory>& count,
                       const detail::point_for<Memory>& run) {
  auto source = detail::source_of(std::forward<Memory>(memory));
  detail::run_splitter splitter{detail::positive(source, count), detail::positive(source, run)};
  for (int axis = 0; axis < source.rank; ++axis) {
    index_t period = 0;
    if (!detail::internals::require(
            source, !__builtin_mul_overflow(count[axis], run[axis], &period),
            {detail::fault_kind::period_overflows, axis, count[axis], run[axis]}))
      splitter.run[axis] = 1;
  }
  return detail::make_split(source, splitter);
}

/// Makes an item for each index of the named axes. The body gets a view of the other axes:
/// `slices<0>(m)` hands out the rows of a matrix, and `slices<0, 1>(u)` the lines along axis 2.
template <int Axis, int... MoreAxes, class Memory>
constexpr auto slices(Memory&& memory) {
  return detail::make_split(detail::source_of(std::forward<Memory>(memory)),
                            detail::slice_splitter<Axis, MoreAxes...>{});
}

}  // namespace spanwise
