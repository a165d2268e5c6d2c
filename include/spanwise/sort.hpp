// These sorts are stable. They are compiled into the library, so this header needs only
// `spanwise::core`.
#pragma once

#include <spanwise/detail/operations/sort_request.hpp>
#include <spanwise/lists.hpp>

namespace spanwise {

/// This says which keys fall in which bin. `sort_into_bins` returns it.
struct binning {
  /// These are the keys' positions, ordered by bin, and ascending within a bin. Give them to
  /// `picked`.
  index_list order;
  /// These say where each bin's positions lie in `order`. Give them to `segments`.
  offset_list offsets;
};

/// Writes the keys in ascending order to `sorted`, which may be `keys` itself.
///
/// Keys are integers or floating-point numbers of 32 or 64 bits, along one axis. They are ordered
/// as by `<`, so the two zeros tie. NaNs come last, and tie with each other. The sort is stable,
/// and every key keeps its bits.
///
/// Throws if the sizes differ, or if the two overlap without being the same.
template <class Keys, class Sorted>
void sort(const queue& where, const Keys& keys, Sorted&& sorted) {
  detail::sort_keys(where, detail::kind_of_keys<const Keys>(),
                    detail::line_to_sort(as_part(keys), as_part(sorted)));
}

/// Sorts the keys in place.
template <class Keys>
void sort(const queue& where, Keys&& keys) {
  spanwise::sort(where, keys, keys);
}

/// Sorts the keys as `sort` does, and moves each value with its key. Values are of any type that an
/// array holds. Either output may be its own input.
template <class Keys, class Values, class SortedKeys, class SortedValues>
void sort_by_key(const queue& where, const Keys& keys, const Values& values,
                 SortedKeys&& sorted_keys, SortedValues&& sorted_values) {
  detail::sort_pairs(where, detail::kind_of_keys<const Keys>(),
                     detail::line_to_sort(as_part(keys), as_part(sorted_keys)),
                     detail::line_to_sort(as_part(values), as_part(sorted_values)));
}

/// Sorts the keys in place, and moves each value with its key.
template <class Keys, class Values>
void sort_by_key(const queue& where, Keys&& keys, Values&& values) {
  spanwise::sort_by_key(where, keys, values, keys, values);
}

/// Returns the positions of the keys in sorted order: entry i is where the i-th lowest key is. The
/// keys stay as they are. The list needs no check, so the call does not wait for the device.
template <class Keys>
index_list sorted_order(const queue& where, const Keys& keys) {
  return detail::order_of_keys(where, detail::kind_of_keys<const Keys>(),
                               detail::footprint_of(as_part(keys), detail::use::read));
}

/// Groups integer keys from 0 to below `bins`, such as the cells of particles, by their value. It
/// is quicker than `sorted_order`, as it reads only the bits that such keys can have.
///
/// A key outside that range counts as 0, and makes the next wait throw an error that names the
/// first such key.
template <class Keys>
binning sort_into_bins(const queue& where, const Keys& keys, index_t bins) {
  static_assert(std::is_integral_v<typename detail::part_for<const Keys>::value_type>,
                "spanwise: the keys that choose a bin are integers");
  auto [order, offsets] =
      detail::bins_of_keys(where, detail::kind_of_keys<const Keys>(),
                           detail::footprint_of(as_part(keys), detail::use::read), bins);
  return {std::move(order), std::move(offsets)};
}

}  // namespace spanwise
