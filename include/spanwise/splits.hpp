// The regular ways to divide memory among work items. Each gives disjoint chunks by construction.
// All of them take an array, a part, host memory, or a handle inside a team kernel.
// Sizes, counts and runs must be positive: the host throws otherwise, and a checked kernel reports
// it.
#pragma once

#include <spanwise/array.hpp>
#include <spanwise/detail/launch/grid.hpp>

namespace spanwise {

/// Every `count`-th run of adjacent elements along each axis: what `strided` with runs hands out.
template <class T, int Rank, class Layout>
class run_view {
 public:
  static constexpr int rank = Rank;
  using element_type = T;

  constexpr point<Rank> extents() const { return extents_; }
  constexpr index_t extent(int axis) const { return extents_[axis]; }
  constexpr index_t size() const { return detail::product(extents_); }

  /// Where one of this chunk's elements is in what was split.
  constexpr point<Rank> position(const point<Rank>& at) const {
    point<Rank> result;
    for (int axis = 0; axis < Rank; ++axis)
      result[axis] = first_[axis] + at[axis] / run_[axis] * period_[axis] + at[axis] % run_[axis];
    return result;
  }

  constexpr T& operator[](const point<Rank>& at) const {
    for (int axis = 0; axis < Rank; ++axis)
      detail::internals::require(
          whole_, at[axis] >= 0 && at[axis] < extents_[axis],
          {detail::fault_kind::index_out_of_bounds, axis, at[axis], extents_[axis]});
    return whole_[position(at)];
  }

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

namespace detail {

/// A splitter has `items(whole)`, the shape of its grid, and `chunk(whole, at)`. It may add
/// `position` for what the body learns, `active` for items to skip, and `covers` if it can leave
/// elements out. `has_special_chunks` marks one whose chunks are neither elements nor views.
template <class Source, class Splitter>
struct split {
  using source_type = Source;

  Source source;
  Splitter splitter;
};

template <class T>
inline constexpr bool is_split = false;
template <class Source, class Splitter>
inline constexpr bool is_split<split<Source, Splitter>> = true;

/// A handle inside a team kernel. `object` tells the kernel's arguments apart.
template <class T>
concept team_handle = requires { std::remove_cvref_t<T>::object; };

template <class Memory>
constexpr auto source_of(Memory&& memory) {
  if constexpr (team_handle<Memory>) {
    return memory;
  } else {
    return as_part(memory);
  }
}

template <class Memory>
using source_type = decltype(source_of(std::declval<Memory&>()));

template <class Memory>
using point_for = point<source_type<Memory>::rank>;

template <class Source, class Splitter>
constexpr split<Source, Splitter> make_split(Source source, Splitter splitter) {
  return {static_cast<Source&&>(source), static_cast<Splitter&&>(splitter)};
}

template <class Source, int Rank>
constexpr point<Rank> positive(const Source& source, point<Rank> sizes) {
  for (int axis = 0; axis < Rank; ++axis)
    if (!internals::require(source, sizes[axis] > 0, {fault_kind::bad_size, axis, sizes[axis], 0}))
      sizes[axis] = 1;
  return sizes;
}

template <class Whole, class Splitter>
constexpr auto grid_of(const Whole& whole, const Splitter& splitter) {
  const auto extents = splitter.items(whole);
  constexpr int rank = std::tuple_size_v<decltype(extents)>;
  return grid<rank, order_for<rank, typename Whole::layout_type>>{extents};
}

struct element_splitter {
  constexpr auto items(const auto& whole) const { return whole.extents(); }
  constexpr auto& chunk(const auto& whole, const auto& at) const { return whole[at]; }
};

template <int Rank>
struct tile_splitter {
  point<Rank> tile;

  constexpr point<Rank> items(const auto& whole) const {
    point<Rank> count;
    for (int axis = 0; axis < Rank; ++axis)
      count[axis] = divide_rounding_up(whole.extent(axis), tile[axis]);
    return count;
  }

  constexpr auto chunk(const auto& whole, const point<Rank>& at) const {
    auto box = internals::mapping_of(whole);
    point<Rank> first;
    for (int axis = 0; axis < Rank; ++axis) {
      first[axis] = at[axis] * tile[axis];
      box.extents[axis] = smaller(tile[axis], box.extents[axis] - first[axis]);
    }
    return internals::remap(whole, box.offset(first), box);
  }
};

template <int Rank>
struct stride_splitter {
  point<Rank> count;

  constexpr point<Rank> items(const auto&) const { return count; }

  constexpr auto chunk(const auto& whole, const point<Rank>& at) const {
    mapping<Rank, layout_stride> share;
    index_t offset = 0;
    for (int axis = 0; axis < Rank; ++axis) {
      const index_t extent = whole.extent(axis);
      share.extents[axis] = extent / count[axis] + (at[axis] < extent % count[axis] ? 1 : 0);
      share.strides[axis] = whole.stride(axis) * smaller(count[axis], extent);
      offset += whole.stride(axis) * smaller(at[axis], extent);
    }
    return internals::remap(whole, offset, share);
  }
};

template <int Rank>
struct run_splitter {
  static constexpr bool has_special_chunks = true;

  point<Rank> count, run;

  constexpr point<Rank> items(const auto&) const { return count; }

  template <class T, class Layout>
  constexpr auto chunk(const view<T, Rank, Layout>& whole, const point<Rank>& at) const {
    return internals::make<run_view<T, Rank, Layout>>(whole, at, count, run);
  }
};

template <int... Axis>
struct slice_splitter {
  static constexpr int rank = sizeof...(Axis);
  static_assert((0 + ... + (1 << Axis)) == (0 | ... | (1 << Axis)),
                "spanwise: slices names an axis twice");

  constexpr point<rank> items(const auto& whole) const { return {whole.extent(Axis)...}; }

  constexpr auto chunk(const auto& whole, const point<rank>& at) const {
    index_t offset = 0;
    int next = 0;
    ((offset += at[next++] * whole.stride(Axis)), ...);
    return internals::remap(whole, offset, without_axes<Axis...>(internals::mapping_of(whole)));
  }
};

}  // namespace detail

/// An item for each element. The body gets a reference.
template <class Memory>
constexpr auto elements(Memory&& memory) {
  return detail::make_split(detail::source_of(memory), detail::element_splitter{});
}

/// An item for each box of `extents`, clipped at the far edges. The body gets a view.
template <class Memory>
constexpr auto tiles(Memory&& memory, const detail::point_for<Memory>& extents) {
  auto source = detail::source_of(memory);
  return detail::make_split(source, detail::tile_splitter{detail::positive(source, extents)});
}

/// An item for each `size` consecutive elements; the last chunk may be short. The body gets a view.
template <class Memory>
constexpr auto chunks(Memory&& memory, index_t size) {
  static_assert(detail::source_type<Memory>::rank == 1,
                "spanwise: chunks needs one axis; use tiles, or chunks of flat()");
  return tiles(memory, size);
}

/// `count` items along each axis. Item i gets a view of elements i, i + count, ..., which may be
/// empty. Neighbouring items stay neighbours in memory, which suits a GPU.
template <class Memory>
constexpr auto strided(Memory&& memory, const detail::point_for<Memory>& count) {
  auto source = detail::source_of(memory);
  return detail::make_split(source, detail::stride_splitter{detail::positive(source, count)});
}

/// The same with runs of adjacent elements in place of single ones. The body gets a `run_view`.
template <class Memory>
constexpr auto strided(Memory&& memory, const detail::point_for<Memory>& count,
                       const detail::point_for<Memory>& run) {
  auto source = detail::source_of(memory);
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
  return detail::make_split(detail::source_of(memory), detail::slice_splitter<Axis, MoreAxes...>{});
}

}  // namespace spanwise
