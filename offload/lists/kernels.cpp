#include "offload/lists/kernels.hpp"

#include <spanwise/reduce.hpp>

namespace spanwise::detail::list_kernels {
namespace {

template <class Index>
void widen_from(const queue& q, const line_of<Index>& given, const part_of<index_t>& copy) {
  launch(q, "a list's copy", args(overwrite(elements(copy)), read(elements(given))),
         [](index_t, index_t& to, Index from) { to = from; });
}

template <class Index>
void copy_table_of(const queue& q, const part_of<const Index, 2, layout_stride>& given,
                   view<Index, 2> on_host) {
  launch(q, "scatter_plan", args(overwrite(elements(on_host)), read(elements(given))),
         [](auto, Index& to, Index from) { to = from; });
}

void claim_indices(const queue& q, const array<index_t>& list, array<index_t>& claims) {
  footprint footprints[] = {footprint_of(list.whole(), use::read),
                            footprint_of(claims.whole(), use::update)};
  queue_call call(q, "index_list", footprints);
  start_step(call, items(list.size()),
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

}  // namespace

void widen(const queue& q, const line_of<index_t>& given, const part_of<index_t>& copy) {
  widen_from(q, given, copy);
}

void widen(const queue& q, const line_of<int>& given, const part_of<index_t>& copy) {
  widen_from(q, given, copy);
}

void copy_table(const queue& q, const part_of<const index_t, 2, layout_stride>& given,
                view<index_t, 2> on_host) {
  copy_table_of(q, given, on_host);
}

void copy_table(const queue& q, const part_of<const int, 2, layout_stride>& given,
                view<int, 2> on_host) {
  copy_table_of(q, given, on_host);
}

index_t entry_of(const queue& q, const array<index_t>& list, index_t position) {
  index_t entry = 0;
  launch(q, "a list's entry",
         args(overwrite(elements(view(&entry, 1))),
              read(elements(list.part({position, position + 1})))),
         [](index_t, index_t& to, index_t from) { to = from; });
  return entry;
}

index_t first_bad_index(const queue& q, const array<index_t>& list, array<index_t>& claims) {
  claim_indices(q, list, claims);
  index_t first_bad = no_entry;
  launch(q, "index_list", args(read(elements(list)), read(claims), reduce(minimum, first_bad)),
         [](index_t entry, index_t index, auto claimed, auto bad) {
           if (index < 0 || index >= claimed.size() || claimed(index) != no_entry - entry)
             bad.add(entry);
         });
  return first_bad;
}

index_t first_bad_offset(const queue& q, const part_of<const index_t>& list, range& spanned) {
  index_t first_bad = no_entry;
  launch(q, "offset_list",
         args(items(list.size()), read(list), reduce(minimum, first_bad),
              reduce(minimum, spanned.begin), reduce(maximum, spanned.end)),
         [](index_t entry, auto offsets, auto bad, auto first, auto last) {
           if (offsets(entry) < (entry == 0 ? 0 : offsets(entry - 1))) bad.add(entry);
           first.add(offsets(entry));
           last.add(offsets(entry));
         });
  return first_bad;
}

void mark_segments(const queue& q, const part_of<const index_t>& list, int shift,
                   const part_of<index_t>& marks) {
  launch(q, "offset_list", args(overwrite(elements(marks)), read(list)),
         [shift](index_t number, index_t& mark, auto offsets) {
           const std::uint64_t step = static_cast<std::uint64_t>(number) << shift;
           mark = 0;
           for (index_t end = offsets.size() - 1; end - mark > 1;) {
             const index_t middle = mark + (end - mark) / 2;
             if (static_cast<std::uint64_t>(offsets(middle)) + middle <= step) {
               mark = middle;
             } else {
               end = middle;
             }
           }
         });
}

}  // namespace spanwise::detail::list_kernels
