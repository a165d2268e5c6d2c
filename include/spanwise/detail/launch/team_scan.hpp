// A scan across a team's threads, in one order on every back end: by doubling within each group of
// 32, then from group to group.
#pragma once

#include <spanwise/offload/gpu.hpp>

namespace spanwise::detail {

template <class T>
struct team_scan_result {
  T before;  ///< The combination of all lower threads' values.
  T total;
};

#if SPANWISE_DETAIL_GPU_PASS

/// Every thread of the team must call it. `group_totals` is shared memory for a value per group.
template <int Threads, class T, class Combine>
SPANWISE_DETAIL_INLINE inline team_scan_result<T> scan_team_on_gpu(T value, const T& identity,
                                                                   const Combine& combine,
                                                                   int thread, T* group_totals) {
  constexpr int size = gpu::warp_size, groups = (Threads + size - 1) / size;
  const int lane = thread % size, group = thread / size;
  const int present = Threads % size != 0 && group == groups - 1 ? Threads % size : size;
  const unsigned members = ~0U >> (size - present);
  for (int distance = 1; distance < size; distance *= 2) {
    const T lower = gpu::shuffle(value, lane >= distance ? lane - distance : lane, members);
    if (lane >= distance) value = combine(lower, value);
  }
  const T previous = gpu::shuffle(value, lane > 0 ? lane - 1 : lane, members);
  if (lane == present - 1) group_totals[group] = value;
  gpu::barrier();
  team_scan_result<T> result{identity, identity};
  for (int other = 0; other < groups; ++other) {
    if (other == group) result.before = result.total;
    result.total = combine(result.total, group_totals[other]);
  }
  if (lane > 0) result.before = combine(result.before, previous);
  gpu::barrier();
  return result;
}

#endif

/// Replaces each of `Threads` values with what comes before it, and returns the total.
template <int Threads, class T, class Combine>
T scan_team_on_host(T* values, const T& identity, const Combine& combine) {
  T total = identity;
  for (int first = 0; first < Threads; first += gpu::warp_size) {
    T* const group = values + first;
    const int present = Threads - first < gpu::warp_size ? Threads - first : gpu::warp_size;
    for (int distance = 1; distance < gpu::warp_size; distance *= 2)
      for (int lane = present - 1; lane >= distance; --lane)
        group[lane] = combine(group[lane - distance], group[lane]);
    const T group_total = group[present - 1];
    for (int lane = present - 1; lane > 0; --lane) group[lane] = combine(total, group[lane - 1]);
    group[0] = total;
    total = combine(total, group_total);
  }
  return total;
}

}  // namespace spanwise::detail
