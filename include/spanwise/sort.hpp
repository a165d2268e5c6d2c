// Stable sorts. They are compiled into the library, so this header needs only spanwise::core.
//
// Keys are integers or floating-point numbers of 32 or 64 bits, along one axis. They ascend as `<`
// says, so the two zeros tie. NaNs come last and tie too, as their bits differ between back ends.
#pragma once

#include <spanwise/detail/contract/key_kind.hpp>
#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/lists.hpp>

namespace spanwise {

/// What `sort_into_bins` gives.
struct binning {
  index_list order;     ///< The keys' positions, by bin and then ascending. For `picked`.
  offset_list offsets;  ///< Where each bin lies in that order. For `segments`.
};

namespace detail {

/// What a sort reads, and where it writes the same in order: the same elements, or disjoint ones.
struct sorted_line {
  footprint given, sorted;
};

SPANWISE_API void sort_keys(const queue&, key_kind, const sorted_line& keys);
SPANWISE_API void sort_pairs(const queue&, key_kind, const sorted_line& keys,
                             const sorted_line& values);
SPANWISE_API index_list order_of_keys(const queue&, key_kind, const footprint& keys);
SPANWISE_API binning bins_of_keys(const queue&, key_kind, const footprint& keys, index_t bins);

template <class Memory>
using part_for = decltype(as_part(std::declval<Memory&>()));

template <class Keys>
consteval key_kind kind_of_keys() {
  using key = typename part_for<Keys>::value_type;
  static_assert(std::is_arithmetic_v<key> && (sizeof(key) == 4 || sizeof(key) == 8),
                "spanwise: a sort's keys are integers or floating-point numbers of 32 or 64 bits");
  static_assert(part_for<Keys>::rank == 1, "spanwise: a sort has one axis; use flat() or slice()");
  if (std::is_floating_point_v<key>) return key_kind::floating;
  return std::is_signed_v<key> ? key_kind::signed_integer : key_kind::unsigned_integer;
}

template <class Given, class Sorted>
sorted_line line_to_sort(const Given& given, const Sorted& sorted) {
  static_assert(Given::rank == 1 && Sorted::rank == 1,
                "spanwise: a sort has one axis; use flat() or slice()");
  static_assert(!std::is_const_v<typename Sorted::element_type>,
                "spanwise: const or read-only memory cannot be written");
  static_assert(std::is_same_v<typename Given::value_type, typename Sorted::value_type>,
                "spanwise: a sort does not convert between types");
  return {footprint_of(given, use::read), footprint_of(sorted, use::overwrite)};
}

}  // namespace detail

/// Writes the keys in ascending order to `sorted`, which may be `keys` itself. Ties keep their
/// order, and every key its bits. Throws if the sizes differ or the two overlap in part.
template <class Keys, class Sorted>
void sort(const queue& where, const Keys& keys, Sorted&& sorted) {
  detail::sort_keys(where, detail::kind_of_keys<const Keys>(),
                    detail::line_to_sort(as_part(keys), as_part(sorted)));
}

/// The same, in place.
template <class Keys>
void sort(const queue& where, Keys&& keys) {
  spanwise::sort(where, keys, keys);
}

/// Sorts the keys, and moves each value with its key. Values are of any type that an array holds.
/// Either output may be its own input.
template <class Keys, class Values, class SortedKeys, class SortedValues>
void sort_by_key(const queue& where, const Keys& keys, const Values& values,
                 SortedKeys&& sorted_keys, SortedValues&& sorted_values) {
  detail::sort_pairs(where, detail::kind_of_keys<const Keys>(),
                     detail::line_to_sort(as_part(keys), as_part(sorted_keys)),
                     detail::line_to_sort(as_part(values), as_part(sorted_values)));
}

/// The same, in place.
template <class Keys, class Values>
void sort_by_key(const queue& where, Keys&& keys, Values&& values) {
  spanwise::sort_by_key(where, keys, values, keys, values);
}

/// The positions of the keys in sorted order: entry i is where the i-th lowest key is. The keys
/// stay as they are. The list needs no check, so the call does not wait for the device.
template <class Keys>
index_list sorted_order(const queue& where, const Keys& keys) {
  return detail::order_of_keys(where, detail::kind_of_keys<const Keys>(),
                               detail::footprint_of(as_part(keys), detail::use::read));
}

/// `sorted_order` for integer keys from 0 to below `bins`, such as particles' cells, with each
/// bin's run. It is quicker, as it reads only the bits that such keys have.
/// A key outside that range counts as 0 and makes the next wait throw, naming the first.
template <class Keys>
binning sort_into_bins(const queue& where, const Keys& keys, index_t bins) {
  static_assert(std::is_integral_v<typename detail::part_for<const Keys>::value_type>,
                "spanwise: the keys that choose a bin are integers");
  return detail::bins_of_keys(where, detail::kind_of_keys<const Keys>(),
                              detail::footprint_of(as_part(keys), detail::use::read), bins);
}

}  // namespace spanwise
