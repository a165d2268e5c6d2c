// Hopper's warpgroup matrix instruction: 64 x 16 times 16 x N, from boxes in shared memory.
#pragma once

#include "native/blas/cuda/box_loader.cuh"
#include "native/blas/cuda/conversions.cuh"
#include "native/gpu/nvidia/wgmma_groups.cuh"

namespace spanwise::detail::cuda {

/// Describes the first 16 values of k of the tile at `tile`.
__device__ inline std::uint64_t describe_tile(shared_address tile) {
  constexpr std::uint64_t to_next_box = box_bytes, to_next_8_lines = box_line_bytes * 8ULL;
  constexpr std::uint64_t swizzle_128_bytes = 1;
  constexpr std::uint64_t layout =
      to_next_box >> 4 << 16 | to_next_8_lines >> 4 << 32 | swizzle_128_bytes << 62;
  return layout + ((tile & 0x3ffff) >> 4);
}

/// Describes the 16 values from `k` on instead, where boxes are `SliceBytes` apart along k.
template <bool KMajor, int SliceBytes>
__device__ std::uint64_t moved_along_k(std::uint64_t tile, int k) {
  const int bytes = k / box_length * SliceBytes + k % box_length * (KMajor ? 2 : box_line_bytes);
  return tile + (bytes >> 4);
}

// An asm statement must spell out each of its registers.
// clang-format off
#define SPANWISE_TEN(t) ",%" #t "0,%" #t "1,%" #t "2,%" #t "3,%" #t "4,%" #t "5,%" #t "6,%" #t "7,%" #t "8,%" #t "9"
#define SPANWISE_TO_29 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9" SPANWISE_TEN(1) SPANWISE_TEN(2)
#define SPANWISE_TO_59 SPANWISE_TO_29 SPANWISE_TEN(3) SPANWISE_TEN(4) SPANWISE_TEN(5)
#define SPANWISE_TO_89 SPANWISE_TO_59 SPANWISE_TEN(6) SPANWISE_TEN(7) SPANWISE_TEN(8)
#define SPANWISE_TO_119 SPANWISE_TO_89 SPANWISE_TEN(9) SPANWISE_TEN(10) SPANWISE_TEN(11)
#define SPANWISE_4(i) "+f"(d[i]), "+f"(d[(i) + 1]), "+f"(d[(i) + 2]), "+f"(d[(i) + 3])
#define SPANWISE_16(i) SPANWISE_4(i), SPANWISE_4((i) + 4), SPANWISE_4((i) + 8), SPANWISE_4((i) + 12)
#define SPANWISE_32(i) SPANWISE_16(i), SPANWISE_16((i) + 16)
#define SPANWISE_TYPED(n, type, text, ...)                                                        \
  asm volatile("wgmma.mma_async.sync.aligned.m64n" #n "k16.f32." type "." type " {" text ";"     \
               : __VA_ARGS__ : "l"(a), "l"(b), "n"(AKMajor ? 0 : 1), "n"(BKMajor ? 0 : 1))
#define SPANWISE_WGMMA(n, text, ...)                                                              \
  if constexpr (2 * Count == n && std::is_same_v<Input, bf16_bits>)                                    \
    SPANWISE_TYPED(n, "bf16", text, __VA_ARGS__);                                                 \
  if constexpr (2 * Count == n && std::is_same_v<Input, f16_bits>)                                     \
    SPANWISE_TYPED(n, "f16", text, __VA_ARGS__)

/// Starts to add the product of the tiles that `a` and `b` describe to `d`.
template <class Input, bool AKMajor, bool BKMajor, int Count>
__device__ __forceinline__ void wgmma(float (&d)[Count], std::uint64_t a, std::uint64_t b) {
  static_assert(Count % 32 == 0 && Count <= 128, "N must be 64, 128, 192 or 256");
  SPANWISE_WGMMA(64, SPANWISE_TO_29 ",%30,%31}, %32, %33, 1, 1, 1, %34, %35", SPANWISE_32(0));
  SPANWISE_WGMMA(128, SPANWISE_TO_59 ",%60,%61,%62,%63}, %64, %65, 1, 1, 1, %66, %67",
                 SPANWISE_32(0), SPANWISE_32(32));
  SPANWISE_WGMMA(192, SPANWISE_TO_89 ",%90,%91,%92,%93,%94,%95}, %96, %97, 1, 1, 1, %98, %99",
                 SPANWISE_32(0), SPANWISE_32(32), SPANWISE_32(64));
  SPANWISE_WGMMA(256, SPANWISE_TO_119 ",%120,%121,%122,%123,%124,%125,%126,%127}, %128, %129, 1, 1, 1, %130, %131",
                 SPANWISE_32(0), SPANWISE_32(32), SPANWISE_32(64), SPANWISE_32(96));
}
// clang-format on

#undef SPANWISE_WGMMA
#undef SPANWISE_TYPED
#undef SPANWISE_32
#undef SPANWISE_16
#undef SPANWISE_4
#undef SPANWISE_TO_119
#undef SPANWISE_TO_89
#undef SPANWISE_TO_59
#undef SPANWISE_TO_29
#undef SPANWISE_TEN

/// Stops the compiler from moving uses of `sums` past the asynchronous instructions.
template <int Count>
__device__ __forceinline__ void pin_registers(float (&sums)[Count]) {
#pragma unroll
  for (int i = 0; i < Count; ++i) asm volatile("" : "+f"(sums[i])::"memory");
}

}  // namespace spanwise::detail::cuda
