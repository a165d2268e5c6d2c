// Shares out groups of any lengths evenly. Think of the groups end to end, each followed by one
// more step. That path is cut into windows of one length, and a warp or a host thread takes the
// groups, and the pieces of long groups, that start in its window.
#pragma once

#include <spanwise/detail/collectives/groups.hpp>

namespace spanwise::detail {

template <class Groups>
struct group_path {
  Groups groups;
  index_t length;
  index_t window = length < 4 * items_that_fill_a_gpu ? piece_length / 4 : piece_length;
  double groups_for_each_step =
      static_cast<double>(groups.count) / static_cast<double>(larger(length, 1));

  /// Shortens the window to a whole number of batches, if the groups all have the mean length.
  /// It must stay nearly as long as a piece, or many windows in a long group would have no work.
  void fit_window_to(index_t batch_items) {
    const index_t steps = length / larger(groups.count, 1);
    const index_t batch_steps = smaller(batch_items / larger(steps - 1, 1), gpu::warp_size) * steps;
    if (batch_steps > 0 && window % batch_steps <= window / 8) window -= window % batch_steps;
  }

  index_t windows() const { return divide_rounding_up(length, window); }

  /// How many values `slot_of` tells apart: none if no group can have a second piece.
  index_t slots() const {
    index_t longest = length - groups.count;
    if constexpr (requires { groups.length; }) longest = groups.length;
    return longest > piece_length ? 2 * pieces_in(length) : 0;
  }

  /// A stretch of the path as long as a piece holds the start of at most one long group, and of at
  /// most one later piece.
  SPANWISE_DETAIL_INLINE static index_t slot_of(index_t group, index_t begin, index_t piece) {
    return 2 * ((begin + group) / piece_length + piece) + (piece == 0 ? 1 : 0);
  }

  SPANWISE_DETAIL_INLINE index_t start_of(index_t group) const {
    return groups.begin(group) + group;
  }

  /// Of a group that starts at or before `from`, the items in pieces that start before it.
  SPANWISE_DETAIL_INLINE index_t items_before(index_t group, index_t from) const {
    return in_whole_pieces(from - start_of(group));
  }
  SPANWISE_DETAIL_INLINE static index_t in_whole_pieces(index_t place) {
    return (place + piece_length - 1) & -piece_length;
  }

  /// Calls `visit(group, begin, length, first)` with each piece's first place. An empty group has
  /// one piece.
  SPANWISE_DETAIL_INLINE void for_each_piece(index_t first_window, index_t end_window,
                                             const auto& visit) const {
    const index_t from = first_window * window, to = smaller(end_window * window, length);
    index_t group = 0;
    for (index_t end = groups.count; end - group > 1;) {
      const index_t middle = group + (end - group) / 2;
      (start_of(middle) <= from ? group : end) = middle;
    }
    for (index_t first = items_before(group, from); group < groups.count; ++group, first = 0) {
      const index_t begin = groups.begin(group), items = groups.begin(group + 1) - begin;
      if (begin + group >= to) return;
      for (; first < smaller(larger(items, 1), to - begin - group); first += piece_length)
        visit(group, begin, items, first);
    }
  }

#if SPANWISE_DETAIL_GPU_PASS
  /// The last group that starts at or before `from`. The whole warp must call this.
  SPANWISE_DETAIL_INLINE index_t group_at(index_t from, [[maybe_unused]] int lane) const {
    if constexpr (requires { groups.length; }) {
      return groups.by_length_and_one.quotient(from);
    } else {
      // Each lane tries one group. Without marks, the first try is around where groups of one
      // length would put it.
      constexpr int width = gpu::warp_size;
      index_t low = 0, end = groups.count, step = 1;
      index_t first = larger(
          static_cast<index_t>(static_cast<double>(from) * groups_for_each_step) - width / 2, 0);
      if (groups.mark_shift != 0) {
        const range marked = groups.marked_around(from);
        first = low = marked.begin;
        end = marked.end;
      }
      while (end - low > 1) {
        const index_t tried = first + lane * step;
        const int before = __builtin_popcount(gpu::ballot(tried < end && start_of(tried) <= from));
        if (before > 0) low = first + (before - 1) * step;
        if (before < width) end = smaller(end, first + before * step);
        step = (end - low + width - 1) / width;
        first = low + step;
      }
      return low;
    }
  }

  /// A warp takes its window in several batches, each of which would wait for the memory. `group`
  /// is the window's first.
  SPANWISE_DETAIL_INLINE void prefetch(const auto& work, index_t group, index_t from,
                                       int lane) const {
    const index_t first = from - group, count = smaller(window, length - groups.count - first);
    if (count <= 0) return;
    const auto item_at = [&](index_t number) SPANWISE_DETAIL_INLINE {
      if constexpr (requires { groups.length; }) {
        const index_t own = groups.by_length.quotient(number);
        return groups.member(own, number - own * groups.length, number).who;
      } else {
        return item<1>{number, number};
      }
    };
    const auto prefetch_all = [&](const auto& address_for) SPANWISE_DETAIL_INLINE {
      const auto* const begin = address_for(item_at(first));
      // Rows may have a few elements between them, such as ghost cells.
      const index_t spanned = address_for(item_at(first + count - 1)) - begin + 1;
      if (spanned > 0 && spanned <= 2 * count)
        gpu::prefetch_range(begin, static_cast<unsigned>(spanned * sizeof *begin), lane);
    };
    for_each_member(work.work.bound, [&]<class Bound>(const Bound& bound) SPANWISE_DETAIL_INLINE {
      if constexpr (has_indices<Bound>)
        prefetch_all([&](const auto& who) SPANWISE_DETAIL_INLINE { return &bound.index_of(who); });
    });
    for_each_streamed_input(work.work, prefetch_all);
  }

  /// Item `i` of a batch of whole groups from `group` on, whose own first items `starts` lists.
  /// The compiler drops the search unless the body asks for its group or its place.
  SPANWISE_DETAIL_INLINE auto member_of_batch(index_t group, index_t begin,
                                              [[maybe_unused]] const int* starts, index_t i) const {
    if constexpr (requires { groups.length; }) {
      const auto place = static_cast<std::uint32_t>(i);
      const std::uint32_t later = groups.by_length.quotient_of_small(place);
      return groups.member(group + later, place - later * static_cast<std::uint32_t>(groups.length),
                           begin + i);
    } else {
      int later = 0;
#pragma unroll
      for (int step = gpu::warp_size / 2; step > 0; step /= 2)
        later += starts[later + step] <= static_cast<int>(i) ? step : 0;
      return groups.member(group + later, i - starts[later], begin + i);
    }
  }
#endif
};

}  // namespace spanwise::detail
