// The native HIP GEMM, as the rest of the library sees it. Includes no vendor header.
#pragma once

#include <cstddef>
#include <string_view>

#include <spanwise/detail/contract/gemm_problem.hpp>

namespace spanwise::detail::hip {

struct gpu_traits {
  int compute_units;
  bool has_mfma;
  bool uses_f64_mfma;  ///< Only once `f64_mfma_objection` has found nothing.
};

/// Agrees with `compiled_for_mfma` in wavefront.hpp.
constexpr bool has_mfma(std::string_view architecture) {
  return architecture == "gfx90a" || architecture.starts_with("gfx94");
}

/// Nothing but `uses_tensor_tier` changes a bit of the result.
struct gemm_plan {
  const char* kernel_name;
  bool uses_tensor_tier;
  bool uses_mfma;
  bool transposes;  ///< Computes C' = B' A'.
  bool splits;      ///< Runs the segments of k in parallel, then adds them in order.
  int tile;
  int groups;
  std::size_t workspace_bytes;
};

/// Chooses a kernel. Touches no device and never fails.
gemm_plan plan_gemm(const gemm_problem& problem, const gpu_traits& gpu);

/// Enqueues the plan on `stream`, whose device must be current. `workspace` is aligned to 256 bytes
/// and uninitialised. Returns null, or HIP's description of the failure.
const char* run_gemm(const gemm_plan& plan, const gemm_problem& problem, void* workspace,
                     void* stream);

}  // namespace spanwise::detail::hip
