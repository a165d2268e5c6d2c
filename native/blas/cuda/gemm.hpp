// The hand-tuned CUDA GEMM, as the rest of the library sees it. Includes no vendor header.
#pragma once

#include <cstddef>

#include <spanwise/detail/contract/gemm_problem.hpp>

namespace spanwise::detail::cuda {

struct gpu_traits {
  int compute_capability;  ///< 90 for sm_90.
  int multiprocessors;
  std::size_t max_scratch_bytes;  ///< Shared memory that one block may ask for.
};

/// The steps around a kernel. None of them changes a bit of the result.
struct gemm_route {
  bool transposes = false;  ///< Computes C' = B' A'.
  bool packs = false;       ///< First copies each operand that the kernel cannot read in vectors.
  bool splits = false;      ///< Runs the segments of k in parallel, then adds them in order.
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

/// Enqueues the plan on `stream`, whose context must be current. `workspace` is aligned to 256
/// bytes and uninitialised. Never waits or allocates, so it can be captured in a graph.
/// Returns null, or CUDA's description of the failure.
const char* run_gemm(const gemm_plan& plan, const gemm_problem& problem, const gpu_traits& gpu,
                     void* workspace, void* stream);

}  // namespace spanwise::detail::cuda
