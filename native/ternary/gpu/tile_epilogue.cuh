// Rescales and stores a tile of sums, as NVIDIA's matrix instructions leave them.
#pragma once

#include "native/ternary/gpu/output.cuh"

namespace spanwise::ternary::detail::gpu {

/// `sum / scale`, correctly rounded, from the correctly rounded reciprocal (Markstein). Unlike the
/// compiler's division it has no branch, so a thread's many quotients overlap.
__device__ inline float quotient(int sum, float2 scale) {
  const auto dividend = static_cast<float>(sum);
  const float estimate = dividend * scale.y;
  return fmaf(fmaf(-estimate, scale.x, dividend), scale.y, estimate);
}

/// The block copies its tokens' scales, each with its reciprocal, and synchronises. Returns whether
/// all are far enough from overflow and underflow for `quotient`.
template <int Tokens>
__device__ bool share_scales(const linear_problem& problem, std::int64_t first_token,
                             float2 (&shared)[Tokens]) {
  const std::int64_t token = first_token + threadIdx.x;
  const float scale = threadIdx.x < Tokens && token < problem.m ? problem.x_scales[token] : 1;
  if (threadIdx.x < Tokens) shared[threadIdx.x] = {scale, __frcp_rn(scale)};
  return __syncthreads_and(scale > 0x1p-60F && scale < 0x1p60F) != 0;
}

/// For the edges, an unaligned y and extreme scales.
__device__ __noinline__ inline void store_slowly(const linear_problem& problem, std::int64_t token,
                                                 std::int64_t row, int4 sums) {
  if (token >= problem.m) return;
  const int each[] = {sums.x, sums.y, sums.z, sums.w};
#pragma unroll
  for (int i = 0; i < 4; ++i)
    if (row + i < problem.n)
      store_output(problem, token, row + i,
                   rescaled(static_cast<float>(each[i]), problem.x_scales[token],
                            problem.row_scales[row + i]));
}

/// A thread holds four adjacent rows of each of its tokens, so it stores whole sectors directly.
template <int Tokens>
__device__ __forceinline__ void store_tile(const linear_problem& problem,
                                           const int (&sums)[2][Tokens / 2], const float2* scales,
                                           bool scales_are_usual, std::int64_t first_token,
                                           std::int64_t first_row) {
  const std::int64_t row = first_row + std::int64_t{threadIdx.x / 4} * 4;
  const int own_token = static_cast<int>(threadIdx.x % 4 * 2);
  const auto for_own_tokens = [&](auto store) {
#pragma unroll
    for (int i = 0; i < Tokens / 4; ++i) {
      const int at = i / 2 * 4 + i % 2;
      store(i / 2 * 8 + i % 2 + own_token,
            int4{sums[0][at], sums[0][at + 2], sums[1][at], sums[1][at + 2]});
    }
  };
  if (row >= problem.n) return;
  // Sound: only the address's low bits are used.
  const bool is_aligned =
      problem.y_stride % 4 == 0 &&
      (reinterpret_cast<std::uintptr_t>(problem.y) &
       (4 * spanwise::detail::ternary_elements::bytes_of(problem.y_type) - 1)) == 0;
  if (!scales_are_usual || !is_aligned || row + 4 > problem.n)
    return for_own_tokens(
        [&](int token, int4 own) { store_slowly(problem, first_token + token, row, own); });

  // Sound: the scales are an aligned array, and `row` is a multiple of 4.
  const float4 factors = *reinterpret_cast<const float4*>(problem.row_scales + row);
  const int present = static_cast<int>(min(problem.m - first_token, std::int64_t{Tokens}));
  const auto store_as = [&]<class Four>(Four* y, auto convert) {
    Four* const corner = y + (first_token * problem.y_stride + row) / 4;
    for_own_tokens([&](int token, int4 own) {
      const float2 scale = scales[token];
      const Four values =
          convert(float4{quotient(own.x, scale) * factors.x, quotient(own.y, scale) * factors.y,
                         quotient(own.z, scale) * factors.z, quotient(own.w, scale) * factors.w});
      if (token < present) corner[token * (problem.y_stride >> 2)] = values;
    });
  };
  if (problem.y_type == element_type::f32) {
    store_as(static_cast<float4*>(problem.y), [](float4 values) { return values; });
  } else {
    store_as(static_cast<uint2*>(problem.y), [type = problem.y_type](float4 values) {
      return uint2{narrow_pair_to(type, values.x, values.y),
                   narrow_pair_to(type, values.z, values.w)};
    });
  }
}

}  // namespace spanwise::ternary::detail::gpu
