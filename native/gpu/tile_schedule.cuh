// Which tile of C a block computes next, and the order in which it adds the segments of k.
#pragma once

#include <algorithm>
#include <cstdint>

#include "native/gpu/gemm_task.hpp"
#include "native/gpu/platform.cuh"

namespace spanwise::detail::native_gpu {

/// A tile of one matrix of C, and the values of k to sum for it.
struct tile_job {
  std::int64_t row, column, batch, split, k_begin, k_end;
};

template <int TileM, int TileN>
class tile_schedule {
 public:
  explicit tile_schedule(const gemm_task& task)
      : tiles_m_(divide_up(task.a.extent, TileM)),
        tiles_n_(divide_up(task.b.extent, TileN)),
        size_(tiles_m_ * tiles_n_ * task.splits * task.batches) {}

  __host__ __device__ std::int64_t size() const { return size_; }

  __device__ tile_job job(const gemm_task& task, std::uint64_t index) const {
    tile_job result{0, 0, 0, 0, 0, task.k};
    const std::uint64_t tiles = tiles_m_ * tiles_n_;
    if (tiles == 1 && task.splits == 1) {  // Divisions would slow a batch of small matrices.
      result.batch = static_cast<std::int64_t>(index);
      return result;
    }
    if (index >= tiles) {
      result.batch = index / tiles;
      index -= result.batch * tiles;
    }
    if (task.splits > 1) {
      const std::int64_t matrix = result.batch;
      result.batch = matrix / task.splits;
      result.split = matrix - result.batch * task.splits;
      result.k_begin = result.split * task.segment_length;
      result.k_end = std::min(task.k, result.k_begin + task.segment_length);
    }
    const std::uint64_t first_row = index / (band_height * tiles_n_) * band_height;
    const std::uint64_t height = std::min(+band_height, tiles_m_ - first_row);
    index -= first_row * tiles_n_;
    const std::uint64_t column = index / height;
    result.row = (first_row + index - column * height) * TileM;
    result.column = column * TileN;
    return result;
  }

 private:
  /// Tiles are numbered column by column within a band of this many rows of tiles, so that those
  /// that run at the same time share their inputs in L2.
  static constexpr std::uint64_t band_height = std::min(16, 2048 / TileM);

  std::uint64_t tiles_m_, tiles_n_, size_;
};

/// For a kernel whose thread blocks each finish the chains that they start.
struct no_baton {
  __device__ static bool is_needed_by(const tile_job&) { return false; }
  __device__ static bool is_passed_by(const tile_job&) { return false; }
  __device__ static void take(auto&, auto*, bool) {}
  __device__ static void pass(auto&, auto*, bool) {}
};

/// Leaves the job's total in `sums`, or returns false if it has passed them on unfinished.
/// `add_products(length)` continues the chains in `sums` over the next `length` values of k.
template <class Sum, int Count, class AddProducts, class Baton = no_baton>
__device__ __forceinline__ bool sum_segments(const gemm_task& task, const tile_job& job,
                                             Sum (&sums)[Count], AddProducts add_products,
                                             const Baton& baton = {}) {
  // Touched once a segment, so volatile keeps it in local memory, and the registers for `sums`.
  volatile Sum totals[Count];
  std::int64_t remaining = job.k_end - job.k_begin;
  int room = static_cast<int>(task.segment_length);
  bool has_totals = false;
  if (baton.is_needed_by(job)) {
    has_totals = job.k_begin >= room;
    room -= static_cast<int>(job.k_begin) % room;
    baton.take(sums, totals, has_totals);
  } else {
#pragma unroll
    for (int i = 0; i < Count; ++i) sums[i] = 0;
  }
  for (;; room = static_cast<int>(task.segment_length)) {
    add_products(static_cast<int>(std::min<std::int64_t>(remaining, room)));
    remaining -= room;
    if (baton.is_passed_by(job) && remaining < 0) break;
    if (has_totals) {
#pragma unroll
      for (int i = 0; i < Count; ++i) sums[i] = totals[i] + sums[i];
    }
    if (!baton.is_passed_by(job) && remaining <= 0) return true;
    has_totals = true;
#pragma unroll
    for (int i = 0; i < Count; ++i) totals[i] = sums[i], sums[i] = 0;
    if (baton.is_passed_by(job) && remaining == 0) break;
  }
  baton.pass(sums, totals, has_totals);
  return false;
}

/// The contract's total starts at +0. `sum_segments` leaves that term out, as all it does is turn
/// -0 into +0, which can as well happen last.
template <class Sum>
__device__ Sum final_total(Sum sum) {
  return Sum{0} + sum;
}

/// Calls `body<a.k_major, b.k_major>()`. With the four variants of its inner loop inside it, a
/// kernel needs only one copy of everything else.
template <class Body>
__device__ __forceinline__ void with_layouts(const gemm_task& task, Body body) {
  if (task.a.k_major) {
    task.b.k_major ? body.template operator()<true, true>()
                   : body.template operator()<true, false>();
  } else {
    task.b.k_major ? body.template operator()<false, true>()
                   : body.template operator()<false, false>();
  }
}

}  // namespace spanwise::detail::native_gpu
