// Finds the runs of equal keys, for `reduce_by_key`.
#pragma once

#include <spanwise/detail/collectives/start_scan.hpp>
#include <spanwise/lists.hpp>
#include <spanwise/reduce.hpp>

namespace spanwise::detail {

/// A compaction that keeps the index of each run's first key, as far as there is room.
template <class Keys>
struct run_starts {
  static constexpr std::uint64_t element_sizes = sizeof(typename Keys::value_type);
  static constexpr bool keeps = true;

  Keys keys;
  index_t* offsets;
  index_t room;
  index_t* total;

  SPANWISE_DETAIL_INLINE index_t load(index_t i) const {
    return static_cast<index_t>(!(element_of(keys, larger(i - 1, 0)) == element_of(keys, i))) |
           static_cast<index_t>(i == 0);
  }
  SPANWISE_DETAIL_INLINE void put(index_t i, index_t place) const {
    if (place < room) on_this_device{}(offsets)[place] = i;
  }
  void store_kept(index_t i, index_t end, index_t place) const {
    for (; i < end; ++i)
      if (load(i) != 0) put(i, place++);
  }
  SPANWISE_DETAIL_INLINE void store_total(index_t runs) const {
    *total = runs;
    if (runs <= room) offsets[runs] = keys.size();
  }
};

struct take_first_key {
  SPANWISE_DETAIL_INLINE void operator()(index_t, auto& key, index_t first,
                                         const auto& keys) const {
    key = keys(first);
  }
};

/// Writes `distinct`. Throws first if an output is too short or overlaps another argument. With the
/// count's type deduced, a source that has no such call compiles nothing of this.
template <std::same_as<index_t> Count>
offset_list runs_of_keys(const queue& where, const auto& keys, const auto& values,
                         const auto& distinct, const auto& results, Count room) {
  constexpr const char* name = "reduce_by_key";
  const index_t size = keys.size();
  // No other thread may change the keys between the passes.
  const footprint of_keys = footprint_of(keys, use::read, "the keys");
  const call_locks locks(*internals::contents(where), name, {&of_keys, Count{1}});

  // Only runs that are very short need a second pass, with more room.
  array<Count> offsets;
  Count runs = smaller(room, size / 16);
  while (offsets.size() <= runs) {
    offsets = array<Count>(where, runs + 1);
    footprint footprints[] = {of_keys, footprint_of(offsets.whole(), use::overwrite),
                              footprint_of(as_part(view(&runs, 1)), use::overwrite)};
    queue_call call(where, name, footprints);
    start_scan(call, sum_reducer<Count>{},
               run_starts<decltype(device_view(keys, of_keys))>{
                   device_view(keys, footprints[0]), static_cast<index_t*>(footprints[1].data),
                   offsets.size() - 1, static_cast<index_t*>(footprints[2].data)},
               size);
    call.finish();
    if (runs > room)
      refuse(errc::invalid_argument, name, ": there are ", runs,
             " runs of keys, but the outputs have room for only ", room);
  }
  footprint all[] = {of_keys, footprint_of(values, use::read, "the values"),
                     footprint_of(distinct.part({0, runs}), use::update, "distinct"),
                     footprint_of(results.part({0, runs}), use::update, "results")};
  check_call(where, name, all);
  launch(where, name,
         args(overwrite(elements(distinct.part({0, runs}))),
              read(elements(offsets.part({0, runs}))), read(keys)),
         take_first_key{});
  return internals::make<offset_list>(offsets.part({0, runs + 1}), range{0, size});
}

struct add_value {
  SPANWISE_DETAIL_INLINE void operator()(index_t, const auto& value, auto total) const {
    total.add(value);
  }
};

}  // namespace spanwise::detail
