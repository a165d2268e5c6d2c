// The product kernel, around either kind of arithmetic, and the kernels before and after it.
#pragma once

#include "native/blas/hip/epilogue.hpp"
#include "native/blas/hip/slab.hpp"

namespace spanwise::detail::hip {

/// Grid: workgroups of 256 threads, each taking every `groups`-th square tile of C.
/// Memory: slabs of A and B pass through registers into LDS, in whole vectors.
/// Precision: `Math`'s: the exact tier's fma chains, or MFMA's sums in f32 or f64.
template <class Math>
struct product_kernel {
  using sum = typename Math::sum;
  using slab = typename Math::slab;
  static constexpr bool needs_mfma = Math::needs_mfma;
  static constexpr int tile = slab::tile;

  gemm_task task;
  cuda::tile_schedule<tile, tile> schedule;
  int groups;
  /// A tile for each workgroup, for the total of its earlier segments. In registers that would
  /// halve the tile, and it is touched once in 4096 steps.
  sum* totals;

  __device__ __forceinline__ void run() const {
    auto& shared = group_memory<lds>();
    for (std::int64_t index = group_number(); index < schedule.size(); index += groups) {
      const cuda::work_item item = schedule.item(task, index);
      std::int64_t first = item.k_begin;
      do {
        const std::int64_t end = std::min(first + task.segment_length, item.k_end);
        Math math{};
        sum_segment(item, first, static_cast<int>(end - first), math, shared);
        hand_on(item, first == item.k_begin, end == item.k_end, math, shared);
        first = end;
      } while (first < item.k_end);
    }
  }

 private:
  union lds {
    struct {
      slab a, b;
    } slabs;
    tile_band<sum, tile> band;
  };

  __device__ __forceinline__ void sum_segment(const cuda::work_item& item, std::int64_t first,
                                              int length, Math& math, lds& shared) const {
    const int thread = thread_number();
    slab_loader<typename Math::input, slab> a(thread, task.a, item.batch, item.row, first),
        b(thread, task.b, item.batch, item.column, first);
    a.fetch(length);
    b.fetch(length);
    do {
      barrier();
      a.store(thread, shared.slabs.a);
      b.store(thread, shared.slabs.b);
      length -= slab::depth;
      a.fetch(length);
      b.fetch(length);
      barrier();
      math.add_products(thread, shared.slabs.a, shared.slabs.b);
    } while (length > 0);
  }

  /// Adds a segment to the earlier ones, and after the last writes C.
  __device__ __forceinline__ void hand_on(const cuda::work_item& item, bool is_first, bool is_last,
                                          const Math& math, lds& shared) const {
    const auto clipped = [](std::int64_t left) {
      return static_cast<int>(std::min<std::int64_t>(left, +tile));
    };
    for_each_sum(
        math, clipped(task.a.extent - item.row), clipped(task.b.extent - item.column), shared.band,
        [&](int row, int column, sum total) {
          const std::int64_t kept = (std::int64_t{group_number()} * tile + row) * tile + column;
          if (!is_first) total = totals[kept] + total;
          if (is_last) {
            finish<typename Math::input>(
                task.c, {item.batch, item.split, item.row + row, item.column + column}, total);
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
  int groups;
  void* to;

  __device__ void run() const {
    const std::int64_t per_line = divide_up(length, width);
    const std::int64_t step = from.k_major ? from.k_stride : from.outer_stride;
    const std::int64_t line_stride = from.k_major ? from.outer_stride : from.k_stride;
    for (std::int64_t index = std::int64_t{group_number()} * group_size + thread_number();
         index < vectors; index += std::int64_t{groups} * group_size) {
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
    const std::int64_t index = std::int64_t{group_number()} * group_size + thread_number();
    const std::int64_t batch = index / size, element = index % size;
    if (batch >= task.batches) return;
    Sum total = 0;
    for (std::int64_t segment = 0; segment < task.splits; ++segment)
      total += segments[(batch * task.splits + segment) * size + element];
    finish<Input>(task.c, {batch, 0, element / columns, element % columns}, total);
  }
};

}  // namespace spanwise::detail::hip
