// Checks a sort's arguments, brings them into the form that the radix passes take, and finds the
// passes their memory.
#include <spanwise/sort.hpp>

#include "offload/sort/kernels.hpp"

namespace spanwise::detail {
namespace radix {
namespace {

line line_in(const footprint& memory) {
  return {memory.data, memory.extents[0], memory.strides[0], memory.element_bytes};
}

line temporary_line(queue_call& call, index_t size, index_t element_bytes) {
  return {call.temporary(checked_product(call.name(), size, element_bytes)), size, 1,
          element_bytes};
}

line dense_copy(queue_call& call, const line& from) {
  const line copy = temporary_line(call, from.size, from.element_bytes);
  start_copy(call, from, copy);
  return copy;
}

constexpr lines no_values{};

/// Values that are the keys' positions.
lines positions_into(void* order) { return {{}, {order, 0, 1, sizeof(index_t)}}; }

/// Enqueues a sort by the lowest `places` digits. To sort in place, that must be an even number.
void start_passes(queue_call& call, key_kind kind, int places, const lines& keys,
                  const lines& values) {
  if (keys.given.size == 0) return;
  index_t* const counts = prepare_passes(call, kind, places, keys, values);
  const index_t spare_size = places > 1 ? keys.given.size : 0;
  const line spare_keys = temporary_line(call, spare_size, keys.sorted.element_bytes);
  const line spare_values = temporary_line(call, spare_size, values.sorted.element_bytes);

  line last_keys = keys.given, last_values = values.given;
  for (int place = 0; place < places; ++place) {
    const bool to_spare = (places - place) % 2 == 0;
    const line next_keys = to_spare ? spare_keys : keys.sorted;
    const line next_values = to_spare ? spare_values : values.sorted;
    start_pass(call, kind, place, {last_keys, next_keys}, {last_values, next_values}, counts);
    last_keys = next_keys;
    last_values = next_values;
  }
}

/// The values must be dense words.
void start_sort(queue_call& call, key_kind kind, const lines& keys, const lines& values) {
  if (!keys.given.is_dense_words() || !keys.sorted.is_dense_words()) {
    const line copy = dense_copy(call, keys.given);
    start_sort(call, kind, {copy, copy}, values);
    return start_copy(call, copy, keys.sorted);
  }
  start_passes(call, kind, static_cast<int>(keys.given.element_bytes * 8 / digit_bits), keys,
               values);
}

/// The footprints of one sort. A line that is sorted in place has only one.
class sort_footprints {
 public:
  /// Where a line's footprints are in the list.
  struct entry {
    std::size_t given, sorted;
  };

  sort_footprints(const char* function, index_t keys) : function_(function), keys_(keys) {}

  entry add(const sorted_line& added, const char* given_name, const char* sorted_name) {
    const std::size_t given = add(added.given, given_name);
    const std::size_t sorted = add(added.sorted, sorted_name);
    if (!same_elements(added.given, added.sorted)) return {given, sorted};
    footprints_[given].purpose = use::update;
    --count_;
    return {given, given};
  }

  std::span<footprint> all() { return {footprints_, count_}; }
  lines operator[](entry at) const {
    return {line_in(footprints_[at.given]), line_in(footprints_[at.sorted])};
  }

 private:
  std::size_t add(const footprint& added, const char* name) {
    if (added.extents[0] != keys_)
      refuse(errc::invalid_argument, function_, ": there are ", keys_, " keys but ", name, " have ",
             added.extents[0], " elements; they must match");
    footprints_[count_] = added;
    footprints_[count_].name = name;
    return count_++;
  }

  const char* function_;
  index_t keys_;
  footprint footprints_[4]{};
  std::size_t count_ = 0;
};

}  // namespace
}  // namespace radix

void sort_keys(const queue& where, key_kind kind, const sorted_line& keys) {
  radix::sort_footprints footprints("sort", keys.given.extents[0]);
  const auto of_keys = footprints.add(keys, "the keys", "the sorted keys");
  queue_call call(where, "sort", footprints.all());
  radix::start_sort(call, kind, footprints[of_keys], radix::no_values);
  call.finish();
}

void sort_pairs(const queue& where, key_kind kind, const sorted_line& keys,
                const sorted_line& values) {
  radix::sort_footprints footprints("sort_by_key", keys.given.extents[0]);
  const auto of_keys = footprints.add(keys, "the keys", "the sorted keys");
  const auto of_values = footprints.add(values, "the values", "the sorted values");
  queue_call call(where, "sort_by_key", footprints.all());
  const radix::lines moved = footprints[of_values];
  if (moved.given.is_dense_words() && moved.sorted.is_dense_words()) {
    radix::start_sort(call, kind, footprints[of_keys], moved);
  } else {  // Their positions go through the passes, and the values follow once.
    auto* const order = temporary_for<index_t>(call, moved.given.size);
    const bool in_place = of_values.given == of_values.sorted;
    const radix::line source = in_place ? radix::dense_copy(call, moved.given) : moved.given;
    radix::start_sort(call, kind, footprints[of_keys], radix::positions_into(order));
    radix::start_copy(call, source, moved.sorted, order);
  }
  call.finish();
}

index_list order_of_keys(const queue& where, key_kind kind, const footprint& keys) {
  const index_t size = keys.extents[0];
  array<index_t> order(where, size);
  footprint footprints[] = {keys, footprint_of(order.whole(), use::overwrite)};
  footprints[0].name = "the keys";
  queue_call call(where, "sorted_order", footprints);
  const radix::line sorted = radix::temporary_line(call, size, keys.element_bytes);
  radix::start_sort(call, kind, {radix::line_in(footprints[0]), sorted},
                    radix::positions_into(footprints[1].data));
  call.finish();
  return internals::make<index_list>(order.whole(), size);
}

std::pair<index_list, offset_list> bins_of_keys(const queue& where, key_kind kind,
                                                const footprint& keys, index_t bins) {
  const index_t size = keys.extents[0], fewest = size == 0 ? 0 : 1;
  if (bins < fewest || bins > index_t{1} << 32)
    refuse(errc::invalid_argument, "sort_into_bins: there are ", bins, " bins for ", size,
           " keys; there must be ", fewest, " to 2^32");
  array<index_t> order(where, size), offsets(where, bins + 1);
  footprint footprints[] = {keys, footprint_of(order.whole(), use::overwrite),
                            footprint_of(offsets.whole(), use::overwrite)};
  footprints[0].name = "the keys";
  queue_call call(where, "sort_into_bins", footprints);

  const radix::line narrow = radix::temporary_line(call, size, sizeof(std::uint32_t));
  radix::start_narrowing(call, kind, radix::line_in(footprints[0]), bins,
                         static_cast<std::uint32_t*>(narrow.data),
                         static_cast<index_t*>(call.zeroed_temporary(sizeof(index_t))));
  int places = 1;
  while (bins > index_t{1} << places * radix::digit_bits) ++places;
  const radix::line sorted =
      places % 2 == 0 ? narrow : radix::temporary_line(call, size, narrow.element_bytes);
  radix::start_passes(call, key_kind::unsigned_integer, places, {narrow, sorted},
                      radix::positions_into(footprints[1].data));
  radix::start_offsets(call, static_cast<const std::uint32_t*>(sorted.data), size, bins,
                       static_cast<index_t*>(footprints[2].data));
  call.finish();
  return {internals::make<index_list>(order.whole(), size),
          internals::make<offset_list>(offsets.whole(), range{0, size})};
}

}  // namespace spanwise::detail
