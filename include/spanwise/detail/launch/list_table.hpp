// Where the arrays of an `array_list` lie in its memory, and which of them has an item.
#pragma once

#include <map>
#include <mutex>
#include <vector>

#include <spanwise/array.hpp>
#include <spanwise/detail/launch/grid.hpp>
#include <spanwise/offload/device_pointer.hpp>

namespace spanwise::detail {

/// The part of one array that has items.
template <int Rank, class Layout>
struct listed_box {
  index_t first_item;
  index_t offset;
  launch_grid<Rank, order_for<Rank, Layout>> items;
  mapping<Rank, Layout> map;
};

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

/// On the device: a box for each array, and then the array of every 256th item.
template <int Rank, class Layout>
struct device_list_table {
  using box = listed_box<Rank, Layout>;
  static constexpr index_t items_between_marks = 256, box_words = sizeof(box) / sizeof(index_t);

  const index_t* words;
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
    const box& own = (*this)[array];
    return {at, array, own.items.item_of(at[0] - own.first_item).at};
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

  list_shapes(const queue& home, std::span<const point<Rank>> extents)
      : home_(home), extents_(extents.begin(), extents.end()) {
    for (const point<Rank>& own : extents_) {
      check_view(own.values, mapping<Rank, Layout>::dense(own).strides.values, 1);
      index_t end = 0;
      if (__builtin_add_overflow(offsets_.back(), product(own), &end))
        refuse(errc::overflow, "array_list: the size overflows at array ", offsets_.size() - 1);
      offsets_.push_back(end);
    }
  }

  index_t arrays() const { return std::ssize(extents_); }
  index_t elements() const { return offsets_.back(); }

  /// Array `number` of `flat`, which is a part or a host view of the whole list.
  auto cut(const auto& flat, index_t number) const {
    if (number < 0 || number >= arrays())
      refuse(errc::invalid_argument, "array_list: there is no array ", number, " among ", arrays());
    return internals::remap(flat, offsets_[number], mapping<Rank, Layout>::dense(extents_[number]));
  }

  std::shared_ptr<const table> table_for(index_t margin) const {
    std::unique_lock lock(mutex_);
    if (const auto found = tables_.find(margin); found != tables_.end()) return found->second;
    lock.unlock();  // Making one takes the queue's lock, which a caller here may hold.
    auto made = std::make_shared<const table>(make_table(margin));
    lock.lock();
    return tables_.emplace(margin, std::move(made)).first->second;
  }

 private:
  table make_table(index_t margin) const {
    using on_device = device_list_table<Rank, Layout>;
    table made;
    std::vector<index_t> words(extents_.size() * on_device::box_words);
    for (index_t number = 0; number < arrays(); ++number) {
      auto map = mapping<Rank, Layout>::dense(extents_[number]);
      const bool is_empty = product(map.extents) == 0;
      for (index_t& extent : map.extents.values) {
        if (margin < 0 || (margin > extent / 2 && !is_empty))
          refuse(errc::invalid_argument, "interior: a margin of ", margin, " does not fit array ",
                 number, ", which has an extent of ", extent);
        extent = is_empty ? 0 : extent - 2 * margin;
      }
      const typename on_device::box box{
          made.items, offsets_[number] + (is_empty ? 0 : map.offset(point<Rank>{} + margin)),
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
  std::vector<point<Rank>> extents_;
  std::vector<index_t> offsets_{0};
  mutable std::mutex mutex_;
  mutable std::map<index_t, std::shared_ptr<const table>> tables_;
};

}  // namespace spanwise::detail
