// Checks index and offset lists on the device that will use them.
#include <spanwise/lists.hpp>

#include <bit>

#include "offload/lists/kernels.hpp"

namespace spanwise::detail {
namespace {

using list_kernels::entry_of, list_kernels::no_entry;

template <class Index>
array<index_t> widened(const queue& q, const line_of<Index>& given) {
  array<index_t> copy(q, given.size());
  list_kernels::widen(q, given, copy.whole());
  return copy;
}

part_of<const index_t> check_indices(const queue& q, const array<index_t>& list, index_t limit) {
  if (limit < 0) refuse(errc::invalid_argument, "index_list: the limit ", limit, " is negative");

  array<index_t> claims(q, limit);
  const index_t first_bad = list_kernels::first_bad_index(q, list, claims);
  if (first_bad == no_entry) return list.whole();

  const index_t index = entry_of(q, list, first_bad);
  if (index < 0 || index >= limit)
    refuse(errc::invalid_argument, "index_list: entry ", first_bad, " is ", index,
           "; it must be at least 0 and below ", limit);
  refuse(errc::overlap, "index_list: entry ", first_bad, " repeats the index ", index, " of entry ",
         no_entry - entry_of(q, claims, index));
}

template <class Index>
part_of<const index_t> check_offsets(const queue& q, const line_of<Index>& given, range& spanned,
                                     segment_marks& marks) {
  if (given.empty())
    refuse(errc::invalid_argument, "offset_list: there are 0 offsets, but n runs need n + 1");
  constexpr index_t offsets_for_each_mark = 16, fewest_marks = 4;
  marks.count = given.size() / offsets_for_each_mark;
  if (marks.count < fewest_marks) marks.count = 0;
  array<index_t> both(q, given.size() + marks.count);
  const part_of<index_t> list = both.part({0, given.size()});
  list_kernels::widen(q, given, list);
  if (const index_t first_bad = list_kernels::first_bad_offset(q, list, spanned);
      first_bad != no_entry)
    refuse(errc::invalid_argument, "offset_list: entry ", first_bad, " is ",
           entry_of(q, both, first_bad), "; it must be at least ",
           first_bad == 0 ? 0 : entry_of(q, both, first_bad - 1));
  if (marks.count == 0) return list;
  // Every step then has a mark on either side.
  const std::uint64_t steps = static_cast<std::uint64_t>(spanned.end) + given.size();
  marks.shift = std::bit_width(steps / (marks.count - 1));
  list_kernels::mark_segments(q, list, marks.shift, both.part({given.size(), both.size()}));
  return list;
}

}  // namespace

part_of<const index_t> checked_indices(const queue& q, const line_of<index_t>& given,
                                       index_t limit) {
  return check_indices(q, widened(q, given), limit);
}

part_of<const index_t> checked_indices(const queue& q, const line_of<int>& given, index_t limit) {
  return check_indices(q, widened(q, given), limit);
}

part_of<const index_t> checked_offsets(const queue& q, const line_of<index_t>& given,
                                       range& spanned, segment_marks& marks) {
  return check_offsets(q, given, spanned, marks);
}

part_of<const index_t> checked_offsets(const queue& q, const line_of<int>& given, range& spanned,
                                       segment_marks& marks) {
  return check_offsets(q, given, spanned, marks);
}

}  // namespace spanwise::detail
