// Copies a tile of A or B, of any strides and alignment, into shared memory.
#pragma once

#include <algorithm>
#include <numeric>

#include "native/blas/cuda/conversions.cuh"
#include "native/gpu/gemm_task.hpp"
#include "native/gpu/nvidia/shared_memory.cuh"

namespace spanwise::detail::cuda {

/// Half of the producers load A, and half B.
inline constexpr int producer_threads = 128, loader_threads = producer_threads / 2;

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

/// Reads `valid_bytes` and fills the rest with zeros. A line is `Crowded` if all thread blocks read
/// it at once, as when A has few rows. On an H200 such lines arrive far sooner if cached in L1.
template <int Bytes, bool Crowded>
__device__ void copy_async(const void* to, const void* from, int valid_bytes) {
  if constexpr (Bytes == vector_bytes && Crowded) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], 16, %2;" ::"r"(address_of(to)), "l"(from),
                 "r"(valid_bytes));
  } else if constexpr (Bytes == vector_bytes) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(address_of(to)),
                 "l"(from), "r"(valid_bytes));
  } else {
    asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], %3, %2;" ::"r"(address_of(to)),
                 "l"(from), "r"(valid_bytes), "n"(Bytes));
  }
}

/// One thread's share of an operand's tiles along k, copied `Width` elements at a time.
/// Neighbouring threads take neighbouring pieces of a line, which lies along k if `KMajor`.
template <class T, class Layout, bool KMajor, int Width>
class tile_loader {
 public:
  /// `corner` is the first tile's. Only `extent` of its outer indices lie inside the operand; past
  /// them a tile holds anything, as it reaches no element of C.
  __device__ tile_loader(const operand& x, const T* corner, int extent) : x_(x), extent_(extent) {
    // With threadIdx, the compiler would precompute every kind of loader's addresses, and spill.
    unsigned thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    line_ = static_cast<int>(thread % loader_threads / threads_per_line);
    position_ = static_cast<int>(thread % threads_per_line * Width);
    next_ = corner + line_ * line_stride() + position_ * stride();
  }

  /// Copies the next `depth` values of k, and zeros after them. Counts as one arrival at `barrier`
  /// once they have landed.
  __device__ __forceinline__ void load_next(T* tile, int depth, shared_address barrier) {
    if (lines >= line_step || line_ < lines)
      copy(tile + line_ * line_pitch + position_ * pitch, depth);
    next_ += Layout::depth * x_.k_stride;
    if constexpr (piece_bytes < 4) {
      arrive(barrier);
    } else {
      asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(barrier) : "memory");
    }
  }

 private:
  static constexpr int piece_bytes = Width * sizeof(T);
  static constexpr bool crowded = Layout::extent <= 16;
  static constexpr int lines = KMajor ? Layout::extent : Layout::depth;
  static constexpr int length = KMajor ? Layout::depth : Layout::extent;
  static constexpr int line_pitch = KMajor ? Layout::outer_pitch : Layout::k_pitch;
  static constexpr int pitch = KMajor ? Layout::k_pitch : Layout::outer_pitch;
  /// In the large f32 kernels, every instruction saved here is an issue slot for an fma. So a
  /// thread takes several vectors of each line, which share one address.
  static constexpr bool shares_addresses = sizeof(T) == 4 && Width > 1 && Layout::extent >= 128;
  static constexpr int threads_per_line =
      std::gcd(length / Width, shares_addresses ? 8 : loader_threads);
  static constexpr int line_step = loader_threads / threads_per_line;
  static_assert(lines < line_step || lines % line_step == 0, "threads must share a tile evenly");

  static constexpr int pass_length = threads_per_line * Width;

  __device__ std::int64_t line_stride() const { return KMajor ? x_.outer_stride : x_.k_stride; }
  __device__ std::int64_t stride() const {
    return Width > 1 ? 1 : KMajor ? x_.k_stride : x_.outer_stride;
  }

  __device__ __forceinline__ void copy(T* to, int depth) const {
    if constexpr (piece_bytes >= 4) {
      if (extent_ == Layout::extent && depth == Layout::depth) {
        constexpr int passes = shares_addresses ? length / pass_length : 1;
#pragma unroll 1
        for (int done = 0; done < length; done += passes * pass_length)
          copy_whole<passes>(to + done * pitch, next_ + done * stride(), line_stride());
        return;
      }
    }
    const int valid_lines = (KMajor ? extent_ : depth) - line_;
    const int valid_length = (KMajor ? depth : extent_) - position_;
#pragma unroll 1
    for (int done = 0; done < length; done += pass_length) {
      const T* const from = next_ + done * stride();
      const int bytes = std::clamp(valid_length - done, 0, Width) * sizeof(T);
      if constexpr (piece_bytes < 4) {
        copy_by_registers(to + done * pitch, from, line_stride(), bytes > 0 ? valid_lines : 0);
      } else {
        copy_clipped(to + done * pitch, from, line_stride(), valid_lines, bytes);
      }
    }
  }

  template <int Passes>
  __device__ static void copy_whole(T* to, const T* from, std::int64_t line_stride) {
#pragma unroll 16
    for (int line = 0; line < lines; line += line_step, from += line_step * line_stride) {
#pragma unroll
      for (int done = 0; done < Passes * pass_length; done += pass_length)
        copy_async<piece_bytes, crowded>(to + line * line_pitch + done, from + done, piece_bytes);
    }
  }

  __device__ static void copy_clipped(T* to, const T* from, std::int64_t line_stride,
                                      int valid_lines, int bytes) {
    if (!KMajor && bytes == 0) return;
    int line = 0;
#pragma unroll 2
    for (; line < valid_lines; line += line_step, from += line_step * line_stride)
      copy_async<piece_bytes, crowded>(to + line * line_pitch, from, bytes);
    if constexpr (!KMajor) {
#pragma unroll 1
      for (; line < lines; line += line_step)
        copy_async<piece_bytes, crowded>(to + line * line_pitch, from, 0);
    }
  }

  /// No asynchronous copy is as narrow as 16 bits. Several loads overlap their latency.
  __device__ static void copy_by_registers(T* to, const T* from, std::int64_t line_stride,
                                           int valid_lines) {
    constexpr int in_flight = std::gcd(32, std::max(1, lines / line_step));
#pragma unroll 1
    for (int first = 0; first < lines; first += in_flight * line_step) {
      T values[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i, from += line_step * line_stride)
        values[i] = first + i * line_step < valid_lines ? *from : T{};
#pragma unroll
      for (int i = 0, line = first; i < in_flight; ++i, line += line_step)
        to[Layout::offset(KMajor ? line : 0, KMajor ? 0 : line)] = values[i];
    }
  }

  const operand& x_;
  const T* next_;
  int extent_, line_, position_;
};

/// Calls `load(loader, count)` so as to cover `length` values of k from the element `first` on,
/// with the fastest loaders for an operand whose `k_major` is `KMajor`.
template <class T, class Layout, bool KMajor, class Load>
__device__ __forceinline__ void with_loaders(const operand& x, std::int64_t first, int extent,
                                             std::int64_t length, Load load) {
  constexpr int width = vector_bytes / sizeof(T);
  const T* corner = static_cast<const T*>(x.data) + first;
  if constexpr (KMajor == Layout::k_major && (KMajor || Layout::extent % width == 0)) {
    if (x.aligned) {
      // memcheck takes a copy of part of a vector for a read of all of it. So a tile with such a
      // part at the operand's very end goes by elements.
      const std::int64_t last = first + (extent - 1) * x.outer_stride + (length - 1) * x.k_stride;
      const int rest = last < x.whole_vectors_end ? 0 : (length - 1) % Layout::depth + 1;
      load(tile_loader<T, Layout, KMajor, width>(x, corner, extent), length - rest);
      if (rest == 0) return;
      corner += (length - rest) * x.k_stride;
      length = rest;
    }
  }
  load(tile_loader<T, Layout, KMajor, 1>(x, corner, extent), length);
}

}  // namespace spanwise::detail::cuda
