// Checks the types of a sort's arguments and erases them, so that the rest is compiled once.
#pragma once

#include <utility>

#include <spanwise/detail/contract/key_kind.hpp>
#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/lists.hpp>

namespace spanwise::detail {

/// What a sort reads, and where it writes the same in order: the same elements, or disjoint ones.
struct sorted_line {
  footprint given, sorted;
};

SPANWISE_API void sort_keys(const queue&, key_kind, const sorted_line& keys);
SPANWISE_API void sort_pairs(const queue&, key_kind, const sorted_line& keys,
                             const sorted_line& values);
SPANWISE_API index_list order_of_keys(const queue&, key_kind, const footprint& keys);
SPANWISE_API std::pair<index_list, offset_list> bins_of_keys(const queue&, key_kind,
                                                             const footprint& keys, index_t bins);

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

}  // namespace spanwise::detail
