// Gives the SIMD kernels their instruction set, threads and workspace.
#include <omp.h>

#include <spanwise/detail/memory/dispatch.hpp>

#include "native/blas/cpu/gemm.hpp"
#include "native/blas/cpu/work_sharing.hpp"
#include "src/operations/blas/host/platform.hpp"
#include "src/operations/blas/implementation.hpp"

namespace spanwise::detail {
namespace {

cpu::gemm_plan plan_for_cpu(const blas_product& problem) {
  const auto [instructions, cache_bytes] = blas::this_cpu();
  const bool may_fork = omp_get_active_level() < omp_get_max_active_levels();
  return cpu::plan_gemm(problem, {instructions, may_fork ? omp_get_max_threads() : 1, cache_bytes});
}

gemm_choice choose_on_cpu(const queue&, const blas_product& problem) {
  return {plan_for_cpu(problem).kernel_name, gemm_tier::exact, true};
}

void run_on_threads(const cpu::gemm_plan& plan, const blas_product& problem, void* workspace) {
  // Entering a parallel region costs as much as a small product.
  if (plan.threads == 1) return cpu::compute_blocks(plan, problem, 0, plan.blocks, workspace);

  cpu::shared_range blocks(plan.blocks, plan.threads);
  cpu::flag_relay flags;
#pragma omp parallel num_threads(plan.threads)
  flags.collect([&] {
    void* const own =
        static_cast<std::byte*>(workspace) + omp_get_thread_num() * plan.workspace_bytes;
    while (const auto run = blocks.take())
      cpu::compute_blocks(plan, problem, run->first, run->end, own);
  });
  flags.raise_here();
}

void run_on_cpu(const queue&, queue_call& call, const blas_product& problem) {
  const cpu::gemm_plan chosen = plan_for_cpu(problem);
  settle_for_exact_tier(problem, chosen.kernel_name);
  void* const workspace = call.temporary(chosen.threads * chosen.workspace_bytes);
  enqueue(call, [=](queue_call&) { run_on_threads(chosen, problem, workspace); });
}

}  // namespace

constinit const gemm_implementation native_cpu_gemm{choose_on_cpu, run_on_cpu, true};

}  // namespace spanwise::detail
