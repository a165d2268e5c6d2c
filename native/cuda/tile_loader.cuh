// Copies a tile of A or B, of any strides and alignment, into shared memory.
#pragma once

#include <algorithm>
#include <numeric>

#include "native/cuda/elements.cuh"
#include "native/cuda/stage_ring.cuh"

namespace spanwise::detail::cuda {

inline constexpr int producer_threads = 128;

/// A tile in shared memory: `Extent` outer indices by `Depth` values of k, in padded lines.
template <int Extent, int Depth, bool KMajor, int Padding>
struct tile_layout {
  static constexpr int extent = Extent, depth = Depth;
  static constexpr bool k_major = KMajor;
  static constexpr int outer_pitch = KMajor ? Depth + Padding : 1;
  static constexpr int k_pitch = KMajor ? 1 : Extent + Padding;
  static constexpr int elements = KMajor ? Extent * outer_pitch : Depth * k_pitch;

  __device__ static constexpr int offset(int outer, int k) {
    return outer * outer_pitch + k * k_pitch;
  }
};

/// Reads `valid_bytes` and fills the rest with zeros.
template <int Bytes>
__device__ void copy_async(const void* to, const void* from, int valid_bytes) {
  if constexpr (Bytes == vector_bytes) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(address_of(to)),
                 "l"(from), "r"(valid_bytes));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %3, %2;" ::"r"(address_of(to)),
                 "l"(from), "r"(valid_bytes), "n"(Bytes));
  }
}

/// The producers' copy of one tile, `Width` elements at a time. Neighbouring threads take
/// neighbouring pieces of a line of the source, which lies along k if `KMajor`.
template <class T, class Layout, bool KMajor, int Width>
class tile_copy {
 public:
  /// `from` is the tile's corner. Only `extent` by `depth` of it lie inside the operand. Past
  /// `depth` come zeros; past `extent` anything, as it reaches no element of C.
  __device__ static void run(T* to, const T* from, const operand& x, int extent, int depth) {
    // Read afresh, or the compiler keeps the addresses of every variant in registers, and spills.
    unsigned thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    const int line = thread % producer_threads / threads_per_line;
    const int position = thread % threads_per_line * Width;
    const std::int64_t line_stride = KMajor ? x.outer_stride : x.k_stride;
    const std::int64_t stride = Width > 1 ? 1 : KMajor ? x.k_stride : x.outer_stride;
    const int valid_lines = (KMajor ? extent : depth) - line;
    const int valid_length = (KMajor ? depth : extent) - position;
    to += line * line_pitch + position * pitch;
    from += line * line_stride + position * stride;
    if (lines < line_step && line >= lines) return;

    const bool whole = extent == Layout::extent && depth == Layout::depth;
#pragma unroll 1
    for (int done = 0; done < length; done += threads_per_line * Width) {
      T* const column_to = to + done * pitch;
      const T* const column_from = from + done * stride;
      const int bytes = std::clamp(valid_length - done, 0, Width) * sizeof(T);
      if constexpr (piece_bytes < 4) {
        copy_by_registers(column_to, column_from, line_stride, bytes > 0 ? valid_lines : 0);
      } else if (whole) {
        copy_whole(column_to, column_from, line_stride);
      } else {
        copy_clipped(column_to, column_from, line_stride, valid_lines, bytes);
      }
    }
  }

 private:
  static constexpr int piece_bytes = Width * sizeof(T);
  static constexpr int lines = KMajor ? Layout::extent : Layout::depth;
  static constexpr int length = KMajor ? Layout::depth : Layout::extent;
  static constexpr int line_pitch = KMajor ? Layout::outer_pitch : Layout::k_pitch;
  static constexpr int pitch = KMajor ? Layout::k_pitch : Layout::outer_pitch;
  static constexpr int threads_per_line = std::gcd(length / Width, producer_threads);
  static constexpr int line_step = producer_threads / threads_per_line;
  static_assert(lines < line_step || lines % line_step == 0, "threads must share a tile evenly");

  __device__ static void copy_whole(T* to, const T* from, std::int64_t line_stride) {
#pragma unroll 16
    for (int line = 0; line < lines; line += line_step, from += line_step * line_stride)
      copy_async<piece_bytes>(to + line * line_pitch, from, piece_bytes);
  }

  __device__ static void copy_clipped(T* to, const T* from, std::int64_t line_stride,
                                      int valid_lines, int bytes) {
    if (!KMajor && bytes == 0) return;
    int line = 0;
#pragma unroll 2
    for (; line < valid_lines; line += line_step, from += line_step * line_stride)
      copy_async<piece_bytes>(to + line * line_pitch, from, bytes);
    if constexpr (!KMajor) {
#pragma unroll 1
      for (; line < lines; line += line_step)
        copy_async<piece_bytes>(to + line * line_pitch, from, 0);
    }
  }

  /// No asynchronous copy is as narrow as 16 bits. Loads go in groups, to overlap their latency.
  __device__ static void copy_by_registers(T* to, const T* from, std::int64_t line_stride,
                                           int valid_lines) {
    constexpr int group = std::gcd(16, std::max(1, lines / line_step));
#pragma unroll 1
    for (int first = 0; first < lines; first += group * line_step) {
      T values[group];
#pragma unroll
      for (int i = 0; i < group; ++i, from += line_step * line_stride)
        values[i] = first + i * line_step < valid_lines ? *from : T{};
#pragma unroll
      for (int i = 0, line = first; i < group; ++i, line += line_step)
        to[Layout::offset(KMajor ? line : 0, KMajor ? 0 : line)] = values[i];
    }
  }
};

/// Starts to copy a tile of an operand whose `k_major` is `KMajor`.
template <class Layout, bool KMajor, class T>
__device__ void load_tile(T* to, const T* from, const operand& x, int extent, int depth) {
  constexpr int width = vector_bytes / sizeof(T);
  if constexpr (KMajor == Layout::k_major && (KMajor || Layout::extent % width == 0)) {
    if (x.aligned) return tile_copy<T, Layout, KMajor, width>::run(to, from, x, extent, depth);
  }
  tile_copy<T, Layout, KMajor, 1>::run(to, from, x, extent, depth);
}

/// Counts as one arrival at `barrier`, once this thread's copies have landed.
template <class T>
__device__ void arrive_after_loads(shared_address barrier) {
  if constexpr (sizeof(T) < 4) {
    // Only an ordinary arrival publishes the stores of `copy_by_registers`.
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(barrier) : "memory");
    arrive(barrier);
  } else {
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(barrier) : "memory");
  }
}

}  // namespace spanwise::detail::cuda
