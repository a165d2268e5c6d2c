// The kernels that copy and examine index and offset lists.
#pragma once

#include <limits>

#include <spanwise/lists.hpp>

namespace spanwise::detail::list_kernels {

inline constexpr index_t no_entry = std::numeric_limits<index_t>::max();

void widen(const queue& q, const line_of<index_t>& given, const part_of<index_t>& copy);
void widen(const queue& q, const line_of<int>& given, const part_of<index_t>& copy);

void copy_table(const queue& q, const part_of<const index_t, 2, layout_stride>& given,
                view<index_t, 2> on_host);
void copy_table(const queue& q, const part_of<const int, 2, layout_stride>& given,
                view<int, 2> on_host);

index_t entry_of(const queue& q, const array<index_t>& list, index_t position);

/// The first entry that is no index of `claims` or repeats an earlier one, or else `no_entry`.
/// `claims` starts as zeros. Each index in the list gets `no_entry` less its first entry there.
index_t first_bad_index(const queue& q, const array<index_t>& list, array<index_t>& claims);

/// The first entry that is negative or below the one before, or else `no_entry`. `spanned` gets the
/// least and the greatest.
index_t first_bad_offset(const queue& q, const part_of<const index_t>& list, range& spanned);

/// See `segment_marks`.
void mark_segments(const queue& q, const part_of<const index_t>& list, int shift,
                   const part_of<index_t>& marks);

}  // namespace spanwise::detail::list_kernels
