// Predicts how long a way of computing a GEMM takes, so that the planner can rank them.
#pragma once

#include "native/blas/cuda/steps.hpp"

namespace spanwise::detail::cuda {

double estimate_nanoseconds(const gemm_steps& steps, const gemm_kernel& kernel,
                            const gpu_traits& gpu);

}  // namespace spanwise::detail::cuda
