// Checks index and offset lists on the device that will use them.
#include <spanwise/lists.hpp>
#include <spanwise/reduce.hpp>

namespace spanwise::detail {
namespace {

constexpr index_t no_entry = std::numeric_limits<index_t>::max();

template <class Index>
array<index_t> widened(const queue& q, const line_of<Index>& given) {
  array<index_t> copy(q, given.size());
  launch(q, "a list's copy", args(overwrite(elements(copy)), read(elements(given))),
         [](index_t, index_t& to, Index from) { to = from; });
  return copy;
}

index_t entry_of(const queue& q, const array<index_t>& list, index_t position) {
  index_t entry = 0;
  launch(q, "a list's entry",
         args(overwrite(elements(view(&entry, 1))),
              read(elements(list.part({position, position + 1})))),
         [](index_t, index_t& to, index_t from) { to = from; });
  return entry;
}

part_of<const index_t> check_indices(const queue& q, const array<index_t>& list, index_t limit) {
  if (limit < 0) refuse(errc::invalid_argument, "index_list: the limit ", limit, " is negative");

  // Each index is claimed by its first entry. Claims count down, so that 0 means unclaimed.
  array<index_t> claims(q, limit);
  {
    footprint footprints[] = {footprint_of(list.whole(), use::read),
                              footprint_of(claims.whole(), use::update)};
    queue_call call(q, "index_list", footprints);
    start_step(
        call, items(list.size()),
        [given = view_of<const index_t, 1, layout_right>(footprints[0]),
         claimed = view_of<index_t, 1, layout_right>(footprints[1])](index_t entry) {
          if (given(entry) < 0 || given(entry) >= claimed.size()) return;
          index_t seen = 0;
          while (seen < no_entry - entry &&
                 !__atomic_compare_exchange_n(&claimed(given(entry)), &seen, no_entry - entry,
                                              false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
          }
        });
    call.finish();
  }

  index_t first_bad = no_entry;
  launch(q, "index_list", args(read(elements(list)), read(claims), reduce(minimum, first_bad)),
         [](index_t entry, index_t index, auto claimed, auto bad) {
           if (index < 0 || index >= claimed.size() || claimed(index) != no_entry - entry)
             bad.add(entry);
         });
  if (first_bad == no_entry) return list.whole();

  const index_t index = entry_of(q, list, first_bad);
  if (index < 0 || index >= limit)
    refuse(errc::invalid_argument, "index_list: entry ", first_bad, " is ", index,
           "; it must be at least 0 and below ", limit);
  refuse(errc::overlap, "index_list: entry ", first_bad, " repeats the index ", index, " of entry ",
         no_entry - entry_of(q, claims, index));
}

part_of<const index_t> check_offsets(const queue& q, const array<index_t>& list, range& spanned) {
  if (list.empty())
    refuse(errc::invalid_argument, "offset_list: there are 0 offsets, but n runs need n + 1");
  index_t first_bad = no_entry;
  launch(q, "offset_list",
         args(items(list.size()), read(list), reduce(minimum, first_bad),
              reduce(minimum, spanned.begin), reduce(maximum, spanned.end)),
         [](index_t entry, auto offsets, auto bad, auto first, auto last) {
           if (offsets(entry) < (entry == 0 ? 0 : offsets(entry - 1))) bad.add(entry);
           first.add(offsets(entry));
           last.add(offsets(entry));
         });
  if (first_bad == no_entry) return list.whole();
  refuse(errc::invalid_argument, "offset_list: entry ", first_bad, " is ",
         entry_of(q, list, first_bad), "; it must be at least ",
         first_bad == 0 ? 0 : entry_of(q, list, first_bad - 1));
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
                                       range& spanned) {
  return check_offsets(q, widened(q, given), spanned);
}

part_of<const index_t> checked_offsets(const queue& q, const line_of<int>& given, range& spanned) {
  return check_offsets(q, widened(q, given), spanned);
}

}  // namespace spanwise::detail
