// A block turns one token's activations into padded int8 levels.
#pragma once

#include "native/gpu/elements.cuh"
#include "native/ternary/gpu/linear.hpp"

namespace spanwise::ternary::detail::gpu {

inline constexpr int max_warps = 16;

/// Zeros past the row's end. Out of line, since aligned rows of whole vectors never come here.
template <class T>
__device__ __attribute__((noinline)) full_vector<std::uint32_t> gather_vector(const T* first,
                                                                              int present) {
  full_vector<T> result{};
#pragma unroll
  for (int i = 0; i < full_vector<T>::size; ++i)
    if (i < present) result.values[i] = first[i];
  return __builtin_bit_cast(full_vector<std::uint32_t>, result);
}

/// Every thread of the block calls it, and gets the row's scale. `store(i, word)` gets levels 4 i
/// to 4 i + 3.
template <int HeldVectors, class T, class Store>
__device__ __forceinline__ float quantise_row(const T* row, int k, Store store) {
  // A thread's first vectors load together, and stay in registers until the scale is known.
  constexpr int size = full_vector<T>::size;
  const int stride = static_cast<int>(blockDim.x) * size;
  const int first = static_cast<int>(threadIdx.x) * size, rest = first + HeldVectors * stride;
  // Sound: only the address's low bits are used.
  const int whole = reinterpret_cast<std::uintptr_t>(row) % 16 == 0 ? k / size * size : 0;
  const auto load = [&](int column) {
    // Sound: `whole` covers only complete vectors of an aligned row.
    return column < whole ? *reinterpret_cast<const full_vector<std::uint32_t>*>(row + column)
                          : gather_vector(row + column, k - column);
  };

  full_vector<std::uint32_t> held[HeldVectors] = {};
#pragma unroll
  for (int i = 0; i < HeldVectors; ++i)
    if (const int column = first + i * stride; column < whole) held[i] = load(column);
  if (whole != k) {
#pragma unroll
    for (int i = 0; i < HeldVectors; ++i)
      if (const int column = first + i * stride; column >= whole && column < k)
        held[i] = load(column);
  }
  const auto for_own_vectors = [&](auto use) {
#pragma unroll
    for (int i = 0; i < HeldVectors; ++i)
      if (const int column = first + i * stride; column < k)
        use(column, __builtin_bit_cast(full_vector<T>, held[i]));
#pragma unroll 1
    for (int column = rest; column < k; column += stride)
      use(column, __builtin_bit_cast(full_vector<T>, load(column)));
  };

  int largest = 0;
  for_own_vectors([&](int, const full_vector<T>& own) {
    for (const T value : own.values)
      largest = max(largest, static_cast<int>(magnitude_bits(widen(value))));
  });
  __shared__ int warp_largest[max_warps];
  largest = largest_in_warp(largest);
  if (threadIdx.x % warp_size == 0) warp_largest[threadIdx.x / warp_size] = largest;
  block_barrier();
  largest = largest_in_warp(warp_largest[threadIdx.x & (blockDim.x / warp_size - 1)]);

  const float scale = activation_scale(largest);
  for_own_vectors([&](int column, const full_vector<T>& own) {
#pragma unroll
    for (int i = 0; i < size / 4; ++i) {
      const auto level = [&](int j) { return rounding_bits(widen(own.values[4 * i + j]) * scale); };
      store(static_cast<unsigned>(column) / size * (size / 4) + i,
            __byte_perm(__byte_perm(level(0), level(1), 0x40),
                        __byte_perm(level(2), level(3), 0x40), 0x5410));
    }
  });
  // The levels of a row with an infinity are arbitrary, so its outputs need a NaN from here.
  return scale == 0 ? __builtin_nanf("") : scale;
}

/// Grid: a block for each token.
/// Memory: 16-byte loads where the row is aligned, the first of them kept in registers.
/// Precision: the absmax quantiser's, in f32. Levels that are given are only copied.
template <class T>
__global__ void __launch_bounds__(max_warps* warp_size)
    make_levels(linear_problem problem, std::int8_t* levels, float* scales, bool admits_next) {
  if (admits_next) admit_next_kernel();
  wait_for_earlier_kernels();
  const std::int64_t token = blockIdx.x;
  const T* const row = static_cast<const T*>(problem.x) + token * problem.x_stride;
  std::int8_t* const own = levels + token * padded_columns(problem.k);
  if constexpr (std::is_same_v<T, std::int8_t>) {
    for (std::int64_t column = threadIdx.x; column < problem.k; column += blockDim.x)
      own[column] = row[column];
  } else {
    const float scale =
        quantise_row<4>(row, static_cast<int>(problem.k), [own](unsigned word, std::uint32_t four) {
          // Sound: a row of levels is aligned, and padded to whole steps.
          reinterpret_cast<std::uint32_t*>(own)[word] = four;
        });
    if (threadIdx.x == 0) scales[token] = scale;
  }
}

}  // namespace spanwise::ternary::detail::gpu
