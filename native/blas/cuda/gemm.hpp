// The hand-tuned CUDA GEMM, as the rest of the library sees it. Includes no vendor header.
#pragma once

#include <cstddef>

#include <spanwise/detail/contract/blas_product.hpp>

#include "native/gpu/launch_site.hpp"

namespace spanwise::detail::cuda {

using namespace native_gpu;

/// The steps around a kernel. None of them changes a bit of the result.
struct gemm_route {
  bool transposes = false;  ///< Computes C' = B' A'.
  bool packs = false;       ///< First copies each operand that the kernel cannot read in vectors.
  bool splits = false;      ///< Runs the segments of k in parallel, then adds them in order.
  bool relays = false;      ///< Lets one thread block finish the chains that another has started.
};

struct gemm_plan {
  const char* kernel_name;
  bool uses_tensor_tier;
  std::size_t workspace_bytes;
  int kernel_index;
  gemm_route route{};
};

/// Chooses a kernel. Touches no device and never fails.
gemm_plan plan_gemm(const gemm_problem& problem, const gpu_traits& gpu);

bool may_join_parts_of(const gemm_plan& plan);

/// Enqueues the plan. `workspace` is aligned to 256 bytes and uninitialised. Never waits or
/// allocates, so it can be captured in a graph. With `joined`, `problem` is the real product of
/// that complex one's parts, and its sums end `joined` instead of being stored.
launch_error run_gemm(const gemm_plan& plan, const gemm_problem& problem, void* workspace,
                      const launch_site& site, const blas_product* joined = nullptr);

}  // namespace spanwise::detail::cuda
