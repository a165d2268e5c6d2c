// What `elements` and `read` make of an `array_list`.
#pragma once

#include <spanwise/detail/launch/arguments.hpp>
#include <spanwise/detail/launch/list_table.hpp>

namespace spanwise {

template <class T, int Rank, class Layout>
class array_list;
template <int Rank>
struct list_position;
template <class T, int Rank, class Layout>
class list_view;

}  // namespace spanwise

namespace spanwise::detail {

/// The arrays of a list, less a margin if `IsCut`.
template <class T, int Rank, class Layout, bool IsCut>
struct listed_parts {
  part_of<T> flat;
  std::shared_ptr<const list_table<Rank, Layout>> table;
};

template <class T>
inline constexpr bool is_list_of_arrays = false;
template <class T, int Rank, class Layout>
inline constexpr bool is_list_of_arrays<array_list<T, Rank, Layout>> = true;
template <class T, int Rank, class Layout, bool IsCut>
inline constexpr bool is_list_of_arrays<listed_parts<T, Rank, Layout, IsCut>> = true;

template <class T>
concept list_of_arrays = is_list_of_arrays<std::remove_cvref_t<T>>;

template <class List>
auto parts_of_list(List& list) {
  if constexpr (requires { list.interior(0); }) {
    return []<class T, int Rank, class Layout>(const listed_parts<T, Rank, Layout, true>& all) {
      return listed_parts<T, Rank, Layout, false>{all.flat, all.table};
    }(list.interior(0));
  } else {
    return list;
  }
}

template <int Rank, class Layout, bool IsCut>
struct device_array_list_splitter {
  /// With no margin, only a body that looks at its position needs the table.
  static constexpr bool gives_elements_in_order = !IsCut;

  device_list_table<Rank, Layout> table;
  index_t count;

  constexpr point<1> items(const auto&) const { return count; }

  SPANWISE_DETAIL_INLINE list_position<Rank> position(const auto&, const auto& at) const {
    const listed_point<Rank> found = table.locate(at);
    return {found.array, found.within};
  }

  SPANWISE_DETAIL_INLINE auto& chunk(const auto& whole, const auto& at) const {
    if constexpr (IsCut) {
      const listed_point<Rank> found = table.locate(at);
      return whole(table[found.array].offset + table[found.array].map.offset(found.within));
    } else {
      return whole(at[0]);
    }
  }
};

template <int Rank, class Layout, bool IsCut>
struct array_list_splitter {
  std::shared_ptr<const list_table<Rank, Layout>> table;
  part_of<const index_t> list = table->words;

  point<1> items(const auto&) const { return table->items; }
  bool covers(const auto& whole) const { return table->items == whole.size(); }
  device_array_list_splitter<Rank, Layout, IsCut> with_list(const index_t* words) const {
    return {{words, std::ssize(table->extents)}, table->items};
  }

  /// Throws unless the items of both pair up by array and by position.
  template <int OtherRank, class OtherLayout, bool OtherIsCut>
  void require_agreement(
      const label& name,
      const array_list_splitter<OtherRank, OtherLayout, OtherIsCut>& other) const {
    static_assert(OtherRank == Rank && std::is_same_v<OtherLayout, Layout>,
                  "spanwise: the lists that a launch splits must have one rank and one layout");
    const auto &own = table->extents, &others = other.table->extents;
    if (own.size() != others.size())
      refuse(errc::invalid_argument, name.text(), ": one list has ", own.size(),
             " arrays but another has ", others.size(), "; they must match");
    if (table == other.table || own.empty() ||
        __builtin_memcmp(own.data(), others.data(), own.size() * sizeof own[0]) == 0)
      return;
    for (std::size_t number = 0; number < own.size(); ++number)
      for (int axis = 0; axis < Rank; ++axis)
        if (own[number][axis] != others[number][axis])
          refuse(errc::invalid_argument, name.text(), ": array ", number, " has ",
                 own[number][axis], " items along axis ", axis, " in one list but ",
                 others[number][axis], " in another; they must match");
  }
};

template <class T, int Rank, class Layout>
struct bound_list : bound_defaults {
  static constexpr bool is_self_contained = true;

  view<const T> flat;
  device_list_table<Rank, Layout> table;

  const T* pointer() const { return flat.data(); }
  SPANWISE_DETAIL_INLINE auto get(const T* data, const auto& who) const {
    return internals::make<list_view<const T, Rank, Layout>>(rebased(flat, data, who), table);
  }
};

template <class T, int Rank, class Layout>
struct list_access : argument_defaults {
  static constexpr int footprints = 2;
  static constexpr bool fits_a_team = false;

  part_of<const T> flat;
  std::shared_ptr<const list_table<Rank, Layout>> table;

  void describe(footprint* own) const {
    own[0] = footprint_of(flat, use::read);
    own[1] = footprint_of(table->words, use::read);
  }
  bound_list<T, Rank, Layout> bind(const binding& to) const {
    return {{},
            to.own_view<view<const T>>(),
            {static_cast<const index_t*>(to.footprints[1].data), std::ssize(table->extents)}};
  }
};

template <class T, int Rank, class Layout, bool IsCut>
auto split_into_elements(const listed_parts<T, Rank, Layout, IsCut>& parts) {
  return make_split(parts.flat, array_list_splitter<Rank, Layout, IsCut>{parts.table});
}

template <class T, int Rank, class Layout, bool IsCut>
auto read_whole(const listed_parts<T, Rank, Layout, IsCut>& parts) {
  return list_access<std::remove_const_t<T>, Rank, Layout>{{}, parts.flat, parts.table};
}

}  // namespace spanwise::detail
