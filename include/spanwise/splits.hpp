// The regular ways to divide memory among work items. Each gives disjoint chunks by construction.
// All of them take an array, a part, host memory, or a handle inside a team kernel.
// Sizes, counts and runs must be positive: the host throws otherwise, and a checked kernel reports
// it.
#pragma once

#include <spanwise/detail/launch/splitters.hpp>

namespace spanwise {

/// An item for each element. The body gets a reference.
template <class Memory>
constexpr auto elements(Memory&& memory) {
  return detail::make_split(detail::source_of(std::forward<Memory>(memory)),
                            detail::element_splitter{});
}

/// An item for each box of `extents`, clipped at the far edges. The body gets a view.
template <class Memory>
constexpr auto tiles(Memory&& memory, const detail::point_for<Memory>& extents) {
  auto source = detail::source_of(std::forward<Memory>(memory));
  return detail::make_split(source, detail::tile_splitter{detail::positive(source, extents)});
}

/// An item for each `size` consecutive elements; the last chunk may be short. The body gets a view.
template <class Memory>
constexpr auto chunks(Memory&& memory, index_t size) {
  static_assert(detail::source_type<Memory>::rank == 1,
                "spanwise: chunks needs one axis; use tiles, or chunks of flat()");
  return tiles(std::forward<Memory>(memory), size);
}

/// `count` items along each axis. Item i gets a view of elements i, i + count, ..., which may be
/// empty. Neighbouring items stay neighbours in memory, which suits a GPU.
template <class Memory>
constexpr auto strided(Memory&& memory, const detail::point_for<Memory>& count) {
  auto source = detail::source_of(std::forward<Memory>(memory));
  return detail::make_split(source, detail::stride_splitter{detail::positive(source, count)});
}

/// The same with runs of adjacent elements in place of single ones. The body gets a `run_view`.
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

/// An item for each index of the named axes. The body gets a view of the other axes:
/// `slices<0>(m)` hands out the rows of a matrix, and `slices<0, 1>(u)` the lines along axis 2.
template <int Axis, int... MoreAxes, class Memory>
constexpr auto slices(Memory&& memory) {
  return detail::make_split(detail::source_of(std::forward<Memory>(memory)),
                            detail::slice_splitter<Axis, MoreAxes...>{});
}

}  // namespace spanwise
