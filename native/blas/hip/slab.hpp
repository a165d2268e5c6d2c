// A slab is the part of A or B that one step along k uses. It waits in registers while the slab
// before it is multiplied, and then moves to shared memory.
#pragma once

#include "native/blas/hip/wavefront.hpp"

namespace spanwise::detail::hip {

/// For reading runs of rows or columns. The padding spreads a transposing store over the banks.
template <class T, int Tile, int Depth>
struct alignas(vector_bytes) outer_major_slab {
  using value_type = T;
  static constexpr int tile = Tile, depth = Depth;
  static constexpr bool is_k_major = false;
  static constexpr std::size_t line_alignment = vector_bytes;
  T values[Depth][Tile + line_alignment / sizeof(T)];

  __device__ T& operator()(int outer, int k) { return values[k][outer]; }
};

/// For reading runs of 8 bytes along k. An odd number of them in a line puts the runs of 16
/// adjacent lines in different banks.
template <class T, int Tile, int Depth>
struct alignas(vector_bytes) k_major_slab {
  using value_type = T;
  static constexpr int tile = Tile, depth = Depth;
  static constexpr bool is_k_major = true;
  static constexpr std::size_t line_alignment = 8;
  T values[Tile][Depth + line_alignment / sizeof(T)];

  __device__ T& operator()(int outer, int k) { return values[outer][k]; }
};

/// One thread's patch of each slab: a vector from each of a few adjacent lines of the operand.
template <class Input, class Slab>
class slab_loader {
 public:
  __device__ slab_loader(int thread, const operand& x, std::int64_t batch, std::int64_t first_outer,
                         std::int64_t first_k)
      : x_(x), corner_(corner(thread, x.k_major)) {
    const std::int64_t outer = first_outer + corner_.outer;
    outers_left_ = static_cast<int>(std::min<std::int64_t>(x.extent - outer, lines));
    next_ = batch * x.batch_stride + outer * x.outer_stride + (first_k + corner_.k) * x.k_stride;
  }

  /// Starts loading the next slab. What lies past the operand, or past `k_left`, is zero.
  __device__ __forceinline__ void fetch(int k_left) {
    const std::int64_t line_stride = x_.k_major ? x_.outer_stride : x_.k_stride;
#pragma unroll
    for (int line = 0; line < lines; ++line) {
      held_[line] = words{};
      if ((x_.k_major ? line : 0) < outers_left_ && corner_.k + (x_.k_major ? 0 : line) < k_left)
        held_[line] = load_vector(static_cast<const Input*>(x_.data) + next_ + line * line_stride);
    }
    next_ += Slab::depth * x_.k_stride;
  }

  __device__ __forceinline__ void store(int thread, Slab& to) const {
    x_.k_major ? store_patch<true>(thread, to) : store_patch<false>(thread, to);
  }

 private:
  static constexpr int width = vector_bytes / sizeof(Input);
  static constexpr int lines = Slab::tile * Slab::depth / (width * block_threads);

  struct position {
    int outer, k;
  };

  /// Threads count along k first, which suits both layouts of shared memory.
  __device__ static position corner(int thread, bool k_major) {
    constexpr int vectors = Slab::depth / width, patches = Slab::depth / lines;
    return k_major ? position{thread / vectors * lines, thread % vectors * width}
                   : position{thread / patches * width, thread % patches * lines};
  }

  __device__ static Input element(const words& vector, int i) {
    if constexpr (sizeof(Input) == 2) {
      return Input::from_bits(static_cast<std::uint16_t>(vector[i / 2] >> (i % 2 * 16)));
    } else {
      return __builtin_bit_cast(registers<Input, width>, vector)[i];
    }
  }

  template <bool KMajor>
  __device__ __forceinline__ void store_patch(int thread, Slab& to) const {
    using stored = typename Slab::value_type;
    constexpr int outers = KMajor ? lines : width, depth = KMajor ? width : lines;
    constexpr int runs = Slab::is_k_major ? outers : depth, length = outers * depth / runs;
    const position first = corner(thread, KMajor);
#pragma unroll
    for (int i = 0; i < runs; ++i) {
      stored run[length];
#pragma unroll
      for (int j = 0; j < length; ++j)
        run[j] = static_cast<stored>(KMajor == Slab::is_k_major ? element(held_[i], j)
                                                                : element(held_[j], i));
      stored& start =
          Slab::is_k_major ? to(first.outer + i, first.k) : to(first.outer, first.k + i);
      constexpr std::size_t alignment = std::min(sizeof run, +Slab::line_alignment);
      __builtin_memcpy(__builtin_assume_aligned(&start, alignment), run, sizeof run);
    }
  }

  const operand& x_;
  position corner_;
  int outers_left_;
  std::int64_t next_;
  words held_[lines];
};

}  // namespace spanwise::detail::hip
