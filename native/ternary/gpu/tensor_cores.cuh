// NVIDIA's int8 matrix instructions, with weights from registers and levels from shared memory.
//
// A warp multiplies 32 rows of weights as two fragments of 16. Both instructions leave their sums
// in the same places, so the rest of the tile kernel does not know which one ran.
#pragma once

#include "native/gpu/elements.cuh"
#include "native/gpu/nvidia/shared_memory.cuh"
#include "native/gpu/nvidia/wgmma_groups.cuh"
#include "native/ternary/gpu/linear.hpp"

namespace spanwise::ternary::detail::gpu {

/// Where 16 bytes of a token's step lie in a tile of levels: the swizzle that wgmma expects, which
/// also spreads the lines of an ldmatrix over all banks.
__device__ inline unsigned swizzled(unsigned token, unsigned chunk) {
  return token * step_columns + (chunk ^ token % 8) * 16;
}

/// One thread's weights for a group of columns, by half of the group, fragment and register.
struct weight_fragments {
  __device__ __forceinline__ explicit weight_fragments(const full_vector<std::uint32_t>& rows) {
#pragma unroll
    for (int field = 0; field < 4; ++field) {
#pragma unroll
      for (int row = 0; row < 4; ++row)
        words[field / 2][row / 2][field % 2 * 2 + row % 2] =
            signed_weights(rows.values[row], field);
    }
  }

  std::uint32_t words[2][2][4];
};

/// mma.sync, from sm_80 on.
template <int Tokens>
struct warp_math {
  static constexpr int tokens = Tokens;
  static constexpr bool is_compiled = compiling_for_sm_80_or_later;
  int sums[2][Tokens / 2] = {};

  __device__ void wait_for_earlier_groups() {}
  __device__ void finish() {}

  __device__ __forceinline__ void start(const weight_fragments& weights, unsigned tile, int group) {
    const unsigned lane = threadIdx.x % warp_size;
#pragma unroll
    for (int j = 0; j < Tokens / 8; ++j) {
      std::uint32_t b[4];
      load_matrices(b, tile + 8 * j * step_columns + swizzled(lane % 8, 4 * group + lane / 8));
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const std::uint32_t(&a)[4] = weights.words[i / 2][i % 2];
        int* const d = &sums[i % 2][std::size_t{4} * j];
        asm("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[i & 2]), "r"(b[i | 1]));
      }
    }
  }
};

// An asm statement must spell out each of its registers.
// clang-format off
#define SPANWISE_8(i) "+r"(d[i]), "+r"(d[(i) + 1]), "+r"(d[(i) + 2]), "+r"(d[(i) + 3]), \
                      "+r"(d[(i) + 4]), "+r"(d[(i) + 5]), "+r"(d[(i) + 6]), "+r"(d[(i) + 7])
#define SPANWISE_32(i) SPANWISE_8(i), SPANWISE_8((i) + 8), SPANWISE_8((i) + 16), SPANWISE_8((i) + 24)
#define SPANWISE_FIRST_32 "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15," \
                          "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31"

__device__ __forceinline__ void wgmma(int (&d)[32], const std::uint32_t (&a)[4], std::uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n64k32.s32.s8.s8 {" SPANWISE_FIRST_32
               "}, {%32, %33, %34, %35}, %36, 1;"
               : SPANWISE_32(0) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

__device__ __forceinline__ void wgmma(int (&d)[64], const std::uint32_t (&a)[4], std::uint64_t b) {
  asm volatile("wgmma.mma_async.sync.aligned.m64n128k32.s32.s8.s8 {" SPANWISE_FIRST_32
               ",%32,%33,%34,%35,%36,%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47"
               ",%48,%49,%50,%51,%52,%53,%54,%55,%56,%57,%58,%59,%60,%61,%62,%63"
               "}, {%64, %65, %66, %67}, %68, 1;"
               : SPANWISE_32(0), SPANWISE_32(32) : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}
// clang-format on

#undef SPANWISE_FIRST_32
#undef SPANWISE_32
#undef SPANWISE_8

/// Hopper's wgmma, which runs on while the warps unpack the next group.
template <int Tokens>
struct warpgroup_math {
  static constexpr int tokens = Tokens;
  static constexpr bool is_compiled = compiling_for_hopper;
  int sums[2][Tokens / 2] = {};

  /// Returns when only the latest group is still running.
  __device__ void wait_for_earlier_groups() { wait_for_wgmma_groups<1>(); }

  __device__ __forceinline__ void start(const weight_fragments& weights, unsigned tile, int group) {
    constexpr std::uint64_t to_next_8_tokens = std::uint64_t{8} * step_columns,
                            swizzle_128_bytes = 1;
    constexpr std::uint64_t layout = to_next_8_tokens >> 4 << 32 | swizzle_128_bytes << 62;
    begin_wgmma_group();
#pragma unroll
    for (int i = 0; i < 4; ++i)
      wgmma(sums[i % 2], weights.words[i / 2][i % 2],
            layout | (((tile & 0x3ffff) >> 4) + 4 * group + i / 2 * 2));
    end_wgmma_group();
  }

  __device__ __forceinline__ void finish() {
    wait_for_wgmma_groups<0>();
    for (auto& fragment : sums)
      for (int& sum : fragment) asm volatile("" : "+r"(sum)::"memory");
  }
};

}  // namespace spanwise::ternary::detail::gpu
