// Lists the ways to compute a GEMM. The library takes the fastest; tests and the tuner try all.
#pragma once

#include <functional>

#include "native/blas/cuda/steps.hpp"

namespace spanwise::detail::cuda {

bool runs_on(const gemm_kernel& kernel, const gpu_traits& gpu);

/// Calls `visit` with every plan that is valid on this GPU, and its estimated time. There is
/// always one if `kernels` is `all_kernels()`.
void for_each_plan(const gemm_problem& problem, const gpu_traits& gpu, kernel_list kernels,
                   const std::function<void(const gemm_plan&, double nanoseconds)>& visit);

/// As `plan_gemm`, which also remembers its recent answers.
gemm_plan fastest_plan(const gemm_problem& problem, const gpu_traits& gpu, kernel_list kernels);

/// As `run_gemm`, for a plan that was made from `kernels`.
launch_error run_plan(const gemm_plan& plan, const gemm_problem& problem, kernel_list kernels,
                      void* workspace, const launch_site& site,
                      const blas_product* joined = nullptr);

}  // namespace spanwise::detail::cuda
