#include "offload/sort/kernels.hpp"

#include <spanwise/access.hpp>
#include <spanwise/scan.hpp>

#include "offload/sort/pass.hpp"

namespace spanwise::detail {

void start_counts_to_offsets(queue_call& call, index_t* counts, index_t size) {
  const view<index_t> line(counts, size);
  start_scan(call, sum_reducer<index_t>{},
             scanned_values<false, view<index_t>, view<index_t>>{line, line, counts + size}, size);
}

namespace radix {
namespace {

template <class Word>
void start_copy_by(queue_call& call, const line& from, const line& to, const index_t* order) {
  const index_t words = from.element_bytes / index_t{sizeof(Word)};
  start_step(call, items(from.size, words), [=](const point<2>& at) {
    const index_t source = order == nullptr ? at[0] : order[at[0]];
    static_cast<Word*>(to.data)[at[0] * to.stride * words + at[1]] =
        static_cast<const Word*>(from.data)[source * from.stride * words + at[1]];
  });
}

/// Returns `use(Bits{}, Value{})` for the words that the keys and the values are moved as.
template <class Use>
auto with_words(const lines& keys, const lines& values, const Use& use) {
  const auto with_keys = [&](auto bits) {
    if (values.sorted.element_bytes == 4) return use(bits, std::uint32_t{});
    return values.sorted.element_bytes == 8 ? use(bits, std::uint64_t{}) : use(bits, nothing{});
  };
  return keys.given.element_bytes == 4 ? with_keys(std::uint32_t{}) : with_keys(std::uint64_t{});
}

template <class Bits, class Value>
constexpr sort_tile shape_for = gpu_tile_for(sizeof(Bits), sizeof(Value));

index_t tile_count(const queue_call& call, const lines& keys, const lines& values) {
  const auto gpu_tile = []<class Bits, class Value>(Bits, Value) {
    return shape_for<Bits, Value>.size();
  };
  return divide_rounding_up(keys.given.size,
                            runs_on_gpu(call) ? with_words(keys, values, gpu_tile) : host_tile);
}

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

}  // namespace

void start_copy(queue_call& call, const line& from, const line& to, const index_t* order) {
  if (from.is_made_of(4) && to.is_made_of(4))
    return start_copy_by<std::uint32_t>(call, from, to, order);
  start_copy_by<std::uint8_t>(call, from, to, order);
}

index_t* prepare_passes(queue_call& call, key_kind kind, int places, const lines& keys,
                        const lines& values) {
  const index_t tiles = tile_count(call, keys, values), size = keys.given.size;
  if (!runs_on_gpu(call)) return temporary_for<index_t>(call, digits * tiles + 1);
  // The totals of each place, and then the tiles' messages.
  auto* const counts = static_cast<index_t*>(
      call.zeroed_temporary(digits * (keys.given.element_bytes + tiles) * sizeof(index_t)));
  if constexpr (builds_for_gpu)
    with_words(keys, values, [&]<class Bits>(Bits, auto) {
      using counter = gpu_count_kernel<Bits>;
      const index_t teams = smaller(
          divide_rounding_up(size, index_t{counter::threads} * counter::rows), counter::most_teams);
      start_kernel(
          call,
          counter{static_cast<const Bits*>(keys.given.data), size, teams, kind, places, counts},
          {teams, 0});
    });
  return counts;
}

void start_pass(queue_call& call, key_kind kind, int place, const lines& keys, const lines& values,
                index_t* counts) {
  const index_t tiles = tile_count(call, keys, values);
  with_words(keys, values, [&]<class Bits, class Value>(Bits, Value) {
    using mover = move_kernel<Bits, Value, shape_for<Bits, Value>>;
    const mover move{
        {static_cast<const Bits*>(keys.given.data), keys.given.size, {kind, place}, tiles, counts},
        static_cast<const Value*>(values.given.data),
        static_cast<Bits*>(keys.sorted.data),
        static_cast<Value*>(values.sorted.data),
        place,
        start_order::for_launch(call)};
    if (!runs_on_gpu(call)) {
      start_kernel(call, host_count_kernel<Bits, shape_for<Bits, Value>>{move}, {tiles, tiles});
      start_counts_to_offsets(call, counts, digits * tiles);
    }
    start_kernel(call, move,
                 {tiles, tiles, runs_on_gpu(call) ? sizeof(typename mover::scratch) : 0});
  });
}

void start_narrowing(queue_call& call, key_kind kind, const line& keys, index_t bins,
                     std::uint32_t* narrow, index_t* first_bad) {
  const bin_keys given{keys, kind == key_kind::signed_integer};
  const index_t size = keys.size;
  // `first_bad` counts back from the end, so that 0 means that no key is bad.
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

// Each offset is searched for, which balances the work however the keys are spread.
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

}  // namespace radix
}  // namespace spanwise::detail
