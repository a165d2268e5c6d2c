// Finds the runs of equal keys, for `reduce_by_key`.
#pragma once

#include <spanwise/detail/collectives/start_scan.hpp>
#include <spanwise/lists.hpp>
#include <spanwise/reduce.hpp>

namespace spanwise::detail {

struct count_run_starts {
  SPANWISE_DETAIL_INLINE void operator()(index_t, const auto& key, const auto& next,
                                         auto starts) const {
    starts += key == next ? 0 : 1;
  }
};

/// A compaction that keeps the first key of each run, and its index.
template <class Keys, class Distinct>
struct run_starts {
  static constexpr std::uint64_t element_sizes = sizeof(typename Keys::value_type);
  static constexpr bool keeps = true;

  Keys keys;
  Distinct distinct;
  index_t* offsets;

  SPANWISE_DETAIL_INLINE index_t load(index_t i) const {
    return static_cast<index_t>(!(element_of(keys, larger(i - 1, 0)) == element_of(keys, i))) |
           static_cast<index_t>(i == 0);
  }
  SPANWISE_DETAIL_INLINE void put(index_t i, index_t place) const {
    on_this_device{}(offsets)[place] = i;
    element_of(distinct, place) = element_of(keys, i);
  }
  void store_kept(index_t i, index_t end, index_t place) const {
    for (; i < end; ++i)
      if (load(i) != 0) put(i, place++);
  }
  SPANWISE_DETAIL_INLINE void store_total(index_t runs) const { offsets[runs] = keys.size(); }
};

/// Throws, with nothing written, if there are more runs than `room`. With the count's type deduced,
/// a source that has no such call compiles nothing of this.
template <class Keys, class Distinct, std::same_as<index_t> Count>
offset_list runs_of_keys(const queue& where, const Keys& keys, const Distinct& distinct,
                         Count room) {
  constexpr const char* name = "reduce_by_key";
  const index_t size = keys.size();
  Count runs = 0;
  // No other thread may change the keys between the two passes.
  const footprint of_keys = footprint_of(keys, use::read, "the keys");
  const call_locks locks(*internals::contents(where), name, std::span(&of_keys, 1));
  if (size > 0) {
    launch(where, name,
           args(read(elements(keys.part({0, size - 1}))), read(elements(keys.part({1, size}))),
                reduce(sum, runs)),
           count_run_starts{});
    ++runs;
  }
  if (runs > room)
    refuse(errc::invalid_argument, name, ": there are ", runs,
           " runs of keys, but the outputs have room for only ", room);

  array<Count> offsets(where, runs + 1);
  const auto used = distinct.part({0, runs});
  footprint footprints[] = {of_keys, footprint_of(used, use::overwrite, "the distinct keys"),
                            footprint_of(offsets.whole(), use::overwrite)};
  queue_call call(where, name, footprints);
  start_scan(call, sum_reducer<Count>{},
             run_starts<decltype(device_view(keys, of_keys)), decltype(device_view(used, of_keys))>{
                 device_view(keys, footprints[0]), device_view(used, footprints[1]),
                 static_cast<index_t*>(footprints[2].data)},
             size);
  call.finish();
  return internals::make<offset_list>(offsets.whole(), range{0, size});
}

struct add_value {
  SPANWISE_DETAIL_INLINE void operator()(index_t, const auto& value, auto total) const {
    total.add(value);
  }
};

}  // namespace spanwise::detail
