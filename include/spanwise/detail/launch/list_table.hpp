// Where the arrays of an `array_list` lie in its memory, and which of them has an item.
#pragma once

#include <vector>

#include <spanwise/array.hpp>
#include <spanwise/detail/contract/listed_place.hpp>
#include <spanwise/detail/launch/grid.hpp>
#include <spanwise/detail/memory/table_cache.hpp>
#include <spanwise/offload/device_pointer.hpp>

namespace spanwise::detail {

/// A position in a list's items, for which the search has been done.
template <int Rank>
struct listed_point : point<1> {
  index_t array;
  point<Rank> within;
};

template <int Rank>
struct listed_item {
  static constexpr int rank = 1;
  static constexpr bool in_phase = false;

  index_t number;
  listed_point<Rank> at;
  index_t lane = 0;
};

/// The part of one array that has items.
template <int Rank, class Layout>
struct listed_box {
  index_t first_item;
  index_t offset;
  launch_grid<Rank, order_for<Rank, Layout>> items;
  mapping<Rank, Layout> map;

  /// `array` is its own number, and `number` counts among the items of all arrays.
  SPANWISE_DETAIL_INLINE listed_item<Rank> item_of(index_t array, index_t number) const {
    return item_at(array, items.item_of_any(number - first_item));
  }
  SPANWISE_DETAIL_INLINE listed_item<Rank> item_at(index_t array, const item<Rank>& own) const {
    return {first_item + own.number, {first_item + own.number, array, own.at}};
  }
};

/// On the device: a box for each array, and then the array of every 256th item.
template <int Rank, class Layout>
struct device_list_table {
  using box = listed_box<Rank, Layout>;
  using word = index_t;
  static constexpr index_t items_between_marks = 256, box_words = sizeof(box) / sizeof(word);

  const word* words;
  index_t arrays;

  SPANWISE_DETAIL_INLINE const box& operator[](index_t array) const {
    // Sound: the first words are the bytes of boxes, and nothing reads them as anything else.
    return reinterpret_cast<const box*>(on_this_device{}(words))[array];
  }

  SPANWISE_DETAIL_INLINE index_t array_of(index_t number) const {
    index_t array = on_this_device{}(words)[arrays * box_words + number / items_between_marks];
    while (number >= (*this)[array].first_item + (*this)[array].items.count) ++array;
    return array;
  }

  SPANWISE_DETAIL_INLINE listed_point<Rank> locate(const point<1>& at) const {
    const index_t array = array_of(at[0]);
    return (*this)[array].item_of(array, at[0]).at;
  }
  SPANWISE_DETAIL_INLINE listed_point<Rank> locate(const listed_point<Rank>& at) const {
    return at;
  }

  /// Calls `visit(item)` for the items from `begin` to `end`, with a counted loop along each row.
  SPANWISE_DETAIL_INLINE void for_each(index_t begin, index_t end, const auto& visit) const {
    for (index_t array = begin < end ? array_of(begin) : 0; begin < end; ++array) {
      const box own = (*this)[array];
      const index_t stop = smaller(end, own.first_item + own.items.count);
      own.items.for_each(begin - own.first_item, stop - own.first_item,
                         [&](index_t place, const point<Rank>& within) SPANWISE_DETAIL_INLINE {
                           const index_t number = own.first_item + place;
                           visit(listed_item<Rank>{number, {number, array, within}});
                         });
      begin = stop;
    }
  }
};

template <int Rank, class Layout>
struct list_table {
  std::vector<point<Rank>> extents;  ///< Of the boxes.
  index_t items = 0;
  part_of<const index_t> words;
};

/// Never changes, apart from the tables that it keeps for each margin.
template <int Rank, class Layout>
class list_shapes {
 public:
  using table = list_table<Rank, Layout>;

  list_shapes(const queue& home, std::span<const point<Rank>> extents) : home_(home) {
    for (const point<Rank>& own : extents) {
      check_view(own.values, mapping<Rank, Layout>::dense(own).strides.values, 1);
      places_.push_back({own, elements_});
      if (__builtin_add_overflow(elements_, product(own), &elements_))
        refuse(errc::overflow, "array_list: the size overflows at array ", arrays() - 1);
    }
  }

  index_t arrays() const { return std::ssize(places_); }
  index_t elements() const { return elements_; }
  std::span<const listed_place<Rank>> places() const { return places_; }
  /// Its keys from 0 up are margins.
  const table_cache& tables() const { return tables_; }

  /// Array `number` of `flat`, which is a part or a host view of the whole list.
  auto cut(const auto& flat, index_t number) const {
    if (number < 0 || number >= arrays())
      refuse(errc::invalid_argument, "array_list: there is no array ", number, " among ", arrays());
    const place& own = places_[number];
    return internals::remap(flat, own.offset, mapping<Rank, Layout>::dense(own.extents));
  }

  std::shared_ptr<const table> table_for(index_t margin) const {
    auto kept = tables_.find(margin);
    if (!kept) kept = tables_.keep(margin, std::make_shared<const table>(make_table(margin)));
    return std::static_pointer_cast<const table>(kept);
  }

 private:
  using place = listed_place<Rank>;

  table make_table(index_t margin) const {
    using on_device = device_list_table<Rank, Layout>;
    table made;
    std::vector<typename on_device::word> words(places_.size() * on_device::box_words);
    for (index_t number = 0; number < arrays(); ++number) {
      auto map = mapping<Rank, Layout>::dense(places_[number].extents);
      const bool is_empty = product(map.extents) == 0;
      for (index_t& extent : map.extents.values) {
        if (margin < 0 || (margin > extent / 2 && !is_empty))
          refuse(errc::invalid_argument, "interior: a margin of ", margin, " does not fit array ",
                 number, ", which has an extent of ", extent);
        extent = is_empty ? 0 : extent - 2 * margin;
      }
      const typename on_device::box box{
          made.items, places_[number].offset + (is_empty ? 0 : map.offset(point<Rank>{} + margin)),
          grid<Rank, order_for<Rank, Layout>>{map.extents}, map};
      __builtin_memcpy(&words[number * on_device::box_words], &box, sizeof box);
      made.extents.push_back(map.extents);
      made.items += box.items.count;
      words.resize(arrays() * on_device::box_words +
                       divide_rounding_up(made.items, on_device::items_between_marks),
                   number);
    }
    made.words = array<index_t>(home_, words.size()).whole();
    set_first_values(internals::contents(made.words).owner.get(), words.data());
    return made;
  }

  queue home_;
  std::vector<place> places_;
  index_t elements_ = 0;
  table_cache tables_;
};

}  // namespace spanwise::detail
