// The families of kernels that a validated product can go to.
#pragma once

#include <spanwise/gemm.hpp>

#include "src/gemm/problem.hpp"

namespace spanwise::detail {

struct gemm_implementation {
  /// Looks at the problem's addresses, but not at what they hold.
  gemm_choice (*choose)(const queue& where, const gemm_problem& problem);
  void (*run)(const queue& where, operation& call, const gemm_problem& problem);
};

// Each is defined only in builds that have those kernels.
extern const gemm_implementation native_cpu_gemm, native_cuda_gemm, native_hip_gemm;

}  // namespace spanwise::detail
