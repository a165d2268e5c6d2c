// The product kernel, around either kind of arithmetic, and the kernels before and after it.
#pragma once

#include "native/blas/hip/epilogue.hpp"
#include "native/blas/hip/slab.hpp"

namespace spanwise::detail::hip {

/// Grid: thread blocks of 256 threads, each taking every `blocks`-th square tile of C.
/// Memory: slabs of A and B pass through registers into shared memory, in whole vectors.
/// Precision: `Math`'s: the exact tier's fma chains, or MFMA's sums in f32 or f64.
template <class Math>
struct product_kernel {
  using sum = typename Math::sum;
  using slab = typename Math::slab;
  static constexpr bool needs_mfma = Math::needs_mfma;
  static constexpr int tile = slab::tile;

  gemm_task task;
  tile_schedule<tile, tile> schedule;
  int blocks;
  /// A tile for each thread block, for the total of its earlier segments. In registers that would
  /// halve the tile, and it is touched once in 4096 steps.
  sum* totals;

  __device__ __forceinline__ void run() const {
    auto& shared = shared_memory<shared_storage>();
    for (std::int64_t index = block_number(); index < schedule.size(); index += blocks) {
      const tile_job job = schedule.job(task, index);
      std::int64_t first = job.k_begin;
      do {
        const std::int64_t end = std::min(first + task.segment_length, job.k_end);
        Math math{};
        sum_segment(job, first, static_cast<int>(end - first), math, shared);
        hand_on(job, first == job.k_begin, end == job.k_end, math, shared);
        first = end;
      } while (first < job.k_end);
    }
  }

 private:
  /// A barrier lies between the uses of one member and of the other.
  union shared_storage {
    struct {
      slab a, b;
    } slabs;
    tile_band<sum, tile> band;
  };

  __device__ __forceinline__ void sum_segment(const tile_job& job, std::int64_t first, int length,
                                              Math& math, shared_storage& shared) const {
    const int thread = thread_number();
    slab_loader<typename Math::input, slab> a(thread, task.a, job.batch, job.row, first),
        b(thread, task.b, job.batch, job.column, first);
    a.fetch(length);
    b.fetch(length);
    do {
      block_barrier();
      a.store(thread, shared.slabs.a);
      b.store(thread, shared.slabs.b);
      length -= slab::depth;
      a.fetch(length);
      b.fetch(length);
      block_barrier();
      math.add_products(thread, shared.slabs.a, shared.slabs.b);
    } while (length > 0);
  }

  /// Adds a segment to the earlier ones, and after the last writes C.
  __device__ __forceinline__ void hand_on(const tile_job& job, bool is_first, bool is_last,
                                          const Math& math, shared_storage& shared) const {
    const auto clipped = [](std::int64_t left) {
      return static_cast<int>(std::min<std::int64_t>(left, +tile));
    };
    for_each_sum(math, clipped(task.a.extent - job.row), clipped(task.b.extent - job.column),
                 shared.band, [&](int row, int column, sum total) {
                   const std::int64_t kept =
                       (std::int64_t{block_number()} * tile + row) * tile + column;
                   if (!is_first) total = totals[kept] + total;
                   if (is_last) {
                     finish<typename Math::input>(
                         task.c, {job.batch, job.split, job.row + row, job.column + column}, total);
                   } else {
                     totals[kept] = total;
                   }
                 });
  }
};

/// Grid: a thread for each vector, looping if there are more.
/// Memory: reads at any stride, and writes aligned vectors.
/// Precision: exact. `Bits` is as wide as an element.
template <class Bits>
struct pack_kernel {
  static constexpr bool needs_mfma = false;
  static constexpr int width = vector_bytes / sizeof(Bits);
  using vector = registers<Bits, width>;

  operand from;
  std::int64_t length, lines, vectors;
  int blocks;
  void* to;

  __device__ void run() const {
    const std::int64_t per_line = divide_up(length, width);
    const std::int64_t step = from.k_major ? from.k_stride : from.outer_stride;
    const std::int64_t line_stride = from.k_major ? from.outer_stride : from.k_stride;
    for (std::int64_t index = std::int64_t{block_number()} * block_threads + thread_number();
         index < vectors; index += std::int64_t{blocks} * block_threads) {
      const std::int64_t line = index / per_line, first = index % per_line * width;
      const Bits* const source = static_cast<const Bits*>(from.data) +
                                 line / lines * from.batch_stride + line % lines * line_stride;
      vector values{};
#pragma unroll
      for (int i = 0; i < width; ++i)
        if (first + i < length) values[i] = source[(first + i) * step];
      static_cast<vector*>(to)[index] = values;
    }
  }
};

/// Grid: a thread for each element of C.
/// Memory: coalesced reads of sums that are dense, by batch and then segment.
/// Precision: adds them in ascending order, in `Sum`, as one chain would.
template <class Input, class Sum>
struct add_segments_kernel {
  static constexpr bool needs_mfma = false;

  gemm_task task;
  const Sum* segments;

  __device__ void run() const {
    const std::int64_t columns = task.b.extent, size = task.a.extent * columns;
    const std::int64_t index = std::int64_t{block_number()} * block_threads + thread_number();
    const std::int64_t batch = index / size, element = index % size;
    if (batch >= task.batches) return;
    Sum total = 0;
    for (std::int64_t segment = 0; segment < task.splits; ++segment)
      total += segments[(batch * task.splits + segment) * size + element];
    finish<Input>(task.c, {batch, 0, element / columns, element % columns}, total);
  }
};

}  // namespace spanwise::detail::hip
