// Checks a sort's arguments, and brings them into the form that the radix passes take.
#include <spanwise/access.hpp>
#include <spanwise/scan.hpp>
#include <spanwise/sort.hpp>

#include "offload/sort/pass.hpp"

namespace spanwise::detail {

void start_counts_to_offsets(queue_call& call, index_t* counts, index_t size) {
  const view<index_t> line(counts, size);
  start_scan(call, sum_reducer<index_t>{},
             scanned_values<false, view<index_t>, view<index_t>>{line, line, counts + size}, size);
}

namespace radix {
namespace {

/// Elements of any type in device memory.
struct line {
  void* data;
  index_t size, stride, element_bytes;

  bool is_made_of(index_t word_bytes) const {
    // Sound: only the address's low bits are used.
    return (reinterpret_cast<std::uintptr_t>(data) | element_bytes) % word_bytes == 0;
  }
  /// Whether the passes can move its elements as integers, where they are.
  bool is_dense_words() const {
    return stride == 1 && (element_bytes == 4 || element_bytes == 8) && is_made_of(element_bytes);
  }
};

line line_in(const footprint& memory) {
  return {memory.data, memory.extents[0], memory.strides[0], memory.element_bytes};
}

line temporary_line(queue_call& call, index_t size, index_t element_bytes) {
  return {call.temporary(checked_product(call.name(), size, element_bytes)), size, 1,
          element_bytes};
}

template <class Word>
void start_copy_by(queue_call& call, const line& from, const line& to, const index_t* order) {
  const index_t words = from.element_bytes / index_t{sizeof(Word)};
  start_step(call, items(from.size, words), [=](const point<2>& at) {
    const index_t source = order == nullptr ? at[0] : order[at[0]];
    static_cast<Word*>(to.data)[at[0] * to.stride * words + at[1]] =
        static_cast<const Word*>(from.data)[source * from.stride * words + at[1]];
  });
}

/// Element i of `to` becomes element `order[i]` of `from`, or element i if there is no order.
void start_copy(queue_call& call, const line& from, const line& to,
                const index_t* order = nullptr) {
  if (from.is_made_of(4) && to.is_made_of(4))
    return start_copy_by<std::uint32_t>(call, from, to, order);
  start_copy_by<std::uint8_t>(call, from, to, order);
}

line dense_copy(queue_call& call, const line& from) {
  const line copy = temporary_line(call, from.size, from.element_bytes);
  start_copy(call, from, copy);
  return copy;
}

struct lines {
  line given, sorted;

  template <class Word>
  route<Word> as() const {
    return {static_cast<const Word*>(given.data), static_cast<Word*>(sorted.data)};
  }
};

constexpr lines no_values{};

/// Values that are the keys' positions.
lines positions_into(void* order) { return {{}, {order, 0, 1, sizeof(index_t)}}; }

template <class Bits>
void start_sort_of(queue_call& call, key_kind kind, int places, const lines& keys,
                   const lines& values) {
  const auto start = [&](auto moved) {
    start_passes(call, kind, places, keys.given.size, keys.as<Bits>(), moved);
  };
  if (values.sorted.element_bytes == 4) return start(values.as<std::uint32_t>());
  if (values.sorted.element_bytes == 8) return start(values.as<std::uint64_t>());
  start(route<nothing>{});
}

/// The values must be dense words.
void start_sort(queue_call& call, key_kind kind, const lines& keys, const lines& values) {
  if (!keys.given.is_dense_words() || !keys.sorted.is_dense_words()) {
    const line copy = dense_copy(call, keys.given);
    start_sort(call, kind, {copy, copy}, values);
    return start_copy(call, copy, keys.sorted);
  }
  if (keys.given.element_bytes == 4)
    return start_sort_of<std::uint32_t>(call, kind, 32 / digit_bits, keys, values);
  start_sort_of<std::uint64_t>(call, kind, 64 / digit_bits, keys, values);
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

/// Integer keys of either width and sign.
struct bin_keys {
  line keys;
  bool is_signed;

  SPANWISE_DETAIL_INLINE index_t operator[](index_t i) const {
    if (keys.element_bytes == 8) return static_cast<const index_t*>(keys.data)[i * keys.stride];
    const std::uint32_t bits = static_cast<const std::uint32_t*>(keys.data)[i * keys.stride];
    return is_signed ? index_t{static_cast<std::int32_t>(bits)} : index_t{bits};
  }
};

SPANWISE_DETAIL_INLINE inline void raise_to(index_t& highest, index_t value) {
  index_t seen = __atomic_load_n(&highest, __ATOMIC_RELAXED);
  while (seen < value && !__atomic_compare_exchange_n(&highest, &seen, value, false,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
  }
}

/// Copies the keys as 32 bits. Bad ones become 0, so the lists stay valid whatever the keys are.
void start_narrowing(queue_call& call, const bin_keys& given, index_t bins, std::uint32_t* narrow) {
  const index_t size = given.keys.size;
  // It counts back from the end, so that 0 means that no key is bad.
  auto* const first_bad = static_cast<index_t*>(call.zeroed_temporary(sizeof(index_t)));
  start_step(call, items(size), [=](index_t i) {
    const index_t key = given[i];
    const bool is_good = key >= 0 && key < bins;
    narrow[i] = is_good ? static_cast<std::uint32_t>(key) : 0;
    if (!is_good) raise_to(*first_bad, size - i);
  });
  start_step(call, items(1), [=, sink = call.watch_for_faults()](index_t) {
    const index_t i = size - *first_bad;
    if (i < size) sink.report({fault_kind::key_out_of_range, 0, given[i], bins}, 1, i);
  });
}

/// Each offset is searched for, which balances the work however the keys are spread.
void start_offsets(queue_call& call, const std::uint32_t* sorted, index_t size, index_t bins,
                   index_t* offsets) {
  start_step(call, items(bins + 1), [=](index_t bin) {
    index_t low = 0;
    for (index_t high = size; low < high;) {
      const index_t middle = (low + high) / 2;
      if (sorted[middle] < bin) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    offsets[bin] = low;
  });
}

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

binning bins_of_keys(const queue& where, key_kind kind, const footprint& keys, index_t bins) {
  const index_t size = keys.extents[0], fewest = size == 0 ? 0 : 1;
  if (bins < fewest || bins > index_t{1} << 32)
    refuse(errc::invalid_argument, "sort_into_bins: there are ", bins, " bins for ", size,
           " keys; there must be ", fewest, " to 2^32");
  array<index_t> order(where, size), offsets(where, bins + 1);
  footprint footprints[] = {keys, footprint_of(order.whole(), use::overwrite),
                            footprint_of(offsets.whole(), use::overwrite)};
  footprints[0].name = "the keys";
  queue_call call(where, "sort_into_bins", footprints);

  auto* const narrow = temporary_for<std::uint32_t>(call, size);
  radix::start_narrowing(call, {radix::line_in(footprints[0]), kind == key_kind::signed_integer},
                         bins, narrow);
  int places = 1;
  while (bins > index_t{1} << places * radix::digit_bits) ++places;
  auto* const sorted = places % 2 == 0 ? narrow : temporary_for<std::uint32_t>(call, size);
  radix::start_passes<std::uint32_t>(call, key_kind::unsigned_integer, places, size,
                                     {narrow, sorted},
                                     radix::positions_into(footprints[1].data).as<std::uint64_t>());
  radix::start_offsets(call, sorted, size, bins, static_cast<index_t*>(footprints[2].data));
  call.finish();
  return {internals::make<index_list>(order.whole(), size),
          internals::make<offset_list>(offsets.whole(), range{0, size})};
}

}  // namespace spanwise::detail
