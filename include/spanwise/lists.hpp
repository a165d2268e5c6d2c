// Splits that follow a list: `picked` and `segments`. A list is checked once, in parallel, on its
// queue's device, and cannot change afterwards. Copies of a list share its memory.
#pragma once

#include <spanwise/detail/launch/prepared_call.hpp>
#include <spanwise/splits.hpp>

namespace spanwise {
namespace detail {

template <class Index>
using line_of = part_of<const Index, 1, layout_stride>;

// Each returns a private copy of the list, which passed.
SPANWISE_API part_of<const index_t> checked_indices(const queue&, const line_of<index_t>&,
                                                    index_t limit);
SPANWISE_API part_of<const index_t> checked_indices(const queue&, const line_of<int>&,
                                                    index_t limit);
SPANWISE_API part_of<const index_t> checked_offsets(const queue&, const line_of<index_t>&,
                                                    range& spanned);
SPANWISE_API part_of<const index_t> checked_offsets(const queue&, const line_of<int>&,
                                                    range& spanned);

}  // namespace detail

/// Distinct indices from 0 to below `limit()`.
class index_list {
 public:
  /// Copies `indices`, which are `index_t` or `int`. Throws, naming the first entry that is out of
  /// range or repeats an earlier one. The check borrows 8 `limit` bytes of the device.
  template <class Indices>
  index_list(const queue& where, const Indices& indices, index_t limit)
      : indices_(detail::checked_indices(where, as_part(indices), limit)), limit_(limit) {}

  index_t size() const { return indices_.size(); }
  /// The bound that the indices were checked against.
  index_t limit() const { return limit_; }
  /// For `read`.
  const part_of<const index_t>& indices() const { return indices_; }

 private:
  friend struct detail::internals;

  /// For a list that is valid by construction.
  index_list(part_of<const index_t> trusted, index_t limit)
      : indices_(std::move(trusted)), limit_(limit) {}

  part_of<const index_t> indices_;
  index_t limit_;
};

/// The n + 1 bounds of n consecutive runs, as in a CSR matrix. Runs may be empty.
class offset_list {
 public:
  /// Copies `offsets`, which are `index_t` or `int`. Throws, naming the first entry that is
  /// negative or below the one before it.
  template <class Offsets>
  offset_list(const queue& where, const Offsets& offsets)
      : offsets_(detail::checked_offsets(where, as_part(offsets), spanned_)) {}

  /// The number of runs.
  index_t size() const { return offsets_.size() - 1; }
  /// From the first offset to the last.
  range spanned() const { return spanned_; }
  /// For `read`.
  const part_of<const index_t>& offsets() const { return offsets_; }

 private:
  friend struct detail::internals;

  /// For a list that is valid by construction.
  offset_list(part_of<const index_t> trusted, range spanned)
      : spanned_(spanned), offsets_(std::move(trusted)) {}

  range spanned_{0, 0};
  part_of<const index_t> offsets_;
};

/// The position that a body gets from `picked`.
struct pick {
  index_t item;   ///< Its place in the list.
  index_t index;  ///< The list's entry there.
};

namespace detail {

template <class Inner>
struct device_pick_splitter {
  // GCC takes an empty member for padding, even where it has no byte of its own.
  static constexpr bool is_unpadded = std::is_empty_v<Inner>;

  [[no_unique_address]] Inner inner;
  const index_t* indices;
  index_t count;

  constexpr point<1> items(const auto&) const { return count; }
  pick position(const auto&, const point<1>& at) const { return {at[0], indices[at[0]]}; }
  SPANWISE_DETAIL_INLINE decltype(auto) chunk(const auto& whole, const point<1>& at) const {
    return inner.chunk(whole, grid_of(whole, inner).point_of(indices[at[0]]));
  }
};

template <class Inner>
struct pick_splitter {
  static constexpr bool has_special_chunks = requires { requires Inner::has_special_chunks; };

  Inner inner;
  part_of<const index_t> list;

  point<1> items(const auto&) const { return list.size(); }
  bool covers(const auto& whole) const { return list.size() == grid_of(whole, inner).size(); }
  device_pick_splitter<Inner> with_list(const index_t* indices) const {
    return {inner, indices, list.size()};
  }
};

struct device_segment_splitter {
  const index_t* offsets;
  index_t count;

  constexpr point<1> items(const auto&) const { return count; }
  SPANWISE_DETAIL_INLINE auto chunk(const auto& whole, const point<1>& at) const {
    return whole.part({offsets[at[0]], offsets[at[0] + 1]});
  }
};

struct segment_splitter {
  part_of<const index_t> list;
  range spanned;

  point<1> items(const auto&) const { return list.size() - 1; }
  bool covers(const auto& whole) const { return spanned.end - spanned.begin == whole.size(); }
  device_segment_splitter with_list(const index_t* offsets) const {
    return {offsets, list.size() - 1};
  }
};

}  // namespace detail

/// Item i gets element `list[i]` of `memory`, counted in memory order. Given a regular split in
/// place of memory, it gets that split's chunk `list[i]`: `picked(slices<0>(m), rows)`.
/// The body's position is a `pick`. Throws if the list's limit exceeds what there is to pick from.
template <class Memory>
auto picked(Memory&& memory, const index_list& list) {
  if constexpr (!detail::is_split<std::remove_cvref_t<Memory>>) {
    return picked(elements(memory), list);
  } else {
    static_assert(
        !requires { memory.splitter.covers(memory.source); },
        "spanwise: picked chooses among elements, chunks, tiles, strided or slices");
    const auto chunks = detail::grid_of(memory.source, memory.splitter);
    detail::check_grid("picked", {1, chunks.extents.values});
    const index_t available = chunks.size();
    if (list.limit() > available)
      detail::refuse(errc::invalid_argument, "picked: the list's limit is ", list.limit(),
                     " but there are only ", available, " to pick from");
    return detail::make_split(memory.source, detail::pick_splitter<decltype(memory.splitter)>{
                                                 memory.splitter, list.indices()});
  }
}

/// Item i gets a view of the elements from `offsets[i]` to `offsets[i + 1]`.
/// Throws if the last offset is beyond the end.
template <class Memory>
auto segments(Memory&& memory, const offset_list& offsets) {
  const auto source = as_part(memory);
  static_assert(decltype(source)::rank == 1, "spanwise: segments needs one axis; use flat()");
  if (offsets.spanned().end > source.size())
    detail::refuse(errc::invalid_argument, "segments: the last offset is ", offsets.spanned().end,
                   " but there are only ", source.size(), " elements");
  return detail::make_split(source, detail::segment_splitter{offsets.offsets(), offsets.spanned()});
}

}  // namespace spanwise
