// The launches that a kernel and a route amount to, and their share of the workspace.
#pragma once

#include <array>

#include "native/blas/cuda/kernel.hpp"

namespace spanwise::detail::cuda {

struct pack_job {
  operand from, to;
};

struct gemm_steps {
  gemm_task whole;    ///< The problem itself.
  gemm_task product;  ///< What the kernel is given: packed operands, or partial sums to write.
  std::array<pack_job, 2> packs;
  int pack_count;
  std::size_t packed_bytes, partial_bytes, relay_bytes;

  std::size_t workspace_bytes() const { return packed_bytes + partial_bytes + relay_bytes; }
};

/// Whether the kernel reads this operand of the task at its full speed.
bool reads_in_vectors(const gemm_kernel& kernel, const gemm_task& task, const operand& x);

/// Whether the kernel can relay, and the task's last round of tiles would leave workers idle.
bool may_relay(const gemm_kernel& kernel, const gemm_task& task, const gpu_traits& gpu);

/// `task` is already transposed if the route says so. A null `workspace` does for planning.
gemm_steps lay_out_steps(const gemm_task& task, const gemm_kernel& kernel, gemm_route route,
                         const gpu_traits& gpu, void* workspace);

launch_error launch_steps(const gemm_steps& steps, const gemm_kernel& kernel,
                          const launch_site& site);

launch_error launch_pack(const gemm_steps& steps, const launch_site& site);
launch_error launch_clear_flags(void* flags, std::int64_t count, const launch_site& site);
launch_error launch_add_partials(const gemm_task& task, const output& partials,
                                 const launch_site& site);

}  // namespace spanwise::detail::cuda
