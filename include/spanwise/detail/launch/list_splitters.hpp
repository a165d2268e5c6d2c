// How the splits that follow a list find an item's chunk, and the checks of such lists.
#pragma once

#include <spanwise/detail/launch/splitters.hpp>

namespace spanwise::detail {

/// Marks tell a GPU where to look for an item's segment. Lay the segments end to end, each followed
/// by one more step: mark i is the last that starts by step i 2^shift. They follow the offsets in
/// their array.
struct segment_marks {
  index_t count = 0;
  int shift = 0;
};

template <class Index>
using line_of = part_of<const Index, 1, layout_stride>;

/// The compiled routines read other integers as the signed type of their width.
template <class T>
consteval auto signed_index_for() {
  static_assert(std::is_integral_v<T> && (sizeof(T) == 4 || sizeof(T) == 8),
                "spanwise: indices and offsets must be integers of 32 or 64 bits");
  return std::conditional_t<sizeof(T) == 4, int, index_t>{};
}
template <class T>
using signed_index = decltype(signed_index_for<T>());

template <class T, int Rank, class Layout>
auto as_indices(const part_of<T, Rank, Layout>& given) {
  return internals::make<part_of<const signed_index<T>, Rank, Layout>>(
      internals::contents(given), internals::mapping_of(given));
}

// Each returns a private copy of the list, which passed.
SPANWISE_API part_of<const index_t> checked_indices(const queue&, const line_of<index_t>&,
                                                    index_t limit);
SPANWISE_API part_of<const index_t> checked_indices(const queue&, const line_of<int>&,
                                                    index_t limit);
SPANWISE_API part_of<const index_t> checked_offsets(const queue&, const line_of<index_t>&,
                                                    range& spanned, segment_marks& marks);
SPANWISE_API part_of<const index_t> checked_offsets(const queue&, const line_of<int>&,
                                                    range& spanned, segment_marks& marks);

/// Returns an array of the entries, followed by the offsets of the lists.
SPANWISE_API part_of<const index_t> checked_sets(const queue&, std::span<const index_t> entries,
                                                 std::span<const index_t> offsets, index_t limit);

/// `change(split)`, or that for each member of a split object.
template <class Split>
auto with_each_split(const Split& split, const auto& change) {
  if constexpr (is_split<Split>) {
    return change(split);
  } else {
    return split.with_each_split(change);
  }
}

template <class Inner>
inline constexpr char tag_of_split = 0;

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
  void describe_list(footprint& own) const {
    own.is_pick_list = true;
    if constexpr (std::is_empty_v<Inner>) own.picked_split = &tag_of_split<Inner>;
  }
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
  segment_marks marks;

  point<1> items(const auto&) const { return list.size() - 1; }
  bool covers(const auto& whole) const { return spanned.end - spanned.begin == whole.size(); }
  device_segment_splitter with_list(const index_t* offsets) const {
    return {offsets, list.size() - 1};
  }
};

}  // namespace spanwise::detail
