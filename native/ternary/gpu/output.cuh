// Stores results in y, whose type is a run-time value.
#pragma once

#include "native/gpu/elements.cuh"
#include "native/ternary/gpu/linear.hpp"

namespace spanwise::ternary::detail::gpu {

/// Two values as `type`, which has 16 bits.
__device__ inline std::uint32_t narrow_pair_to(element_type type, float low, float high) {
  return type == element_type::bf16 ? narrow_pair<bf16>(low, high) : narrow_pair<f16>(low, high);
}

__device__ inline void store_output(const linear_problem& problem, std::int64_t token,
                                    std::int64_t row, float value) {
  const std::int64_t at = token * problem.y_stride + row;
  if (problem.y_type == element_type::f32) {
    static_cast<float*>(problem.y)[at] = value;
  } else {
    static_cast<std::uint16_t*>(problem.y)[at] =
        static_cast<std::uint16_t>(narrow_pair_to(problem.y_type, value, 0));
  }
}

}  // namespace spanwise::ternary::detail::gpu
