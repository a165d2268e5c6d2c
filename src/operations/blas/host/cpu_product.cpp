// Gives the CPU kernels threads and workspace.
#include "native/blas/cpu/gemm.hpp"
#include "src/operations/blas/host/buffer.hpp"
#include "src/operations/blas/host/platform.hpp"
#include "src/operations/blas/host/routines.hpp"

namespace spanwise::detail::blas {
namespace {

static_assert(buffer::alignment % cpu::workspace_alignment == 0);

cpu::gemm_plan plan_for(const blas_product& problem, int threads) {
  const processor& chosen = this_cpu();
  return cpu::plan_gemm(problem, {chosen.instructions, threads, chosen.l2_cache_bytes});
}

void compute(const cpu::gemm_plan& plan, const blas_product& problem, std::int64_t first,
             std::int64_t end) {
  const buffer workspace(plan.workspace_bytes);
  cpu::compute_blocks(plan, problem, first, end, workspace.data());
}

}  // namespace

void multiply_on_this_thread(const blas_product& problem) {
  const cpu::gemm_plan plan = plan_for(problem, 1);
  compute(plan, problem, 0, plan.blocks);
}

void multiply_on_cpu(const blas_product& problem) {
  cpu::gemm_plan plan = plan_for(problem, 1);
  // A small product touches nothing that other threads write.
  if (plan.useful_threads == 1) return compute(plan, problem, 0, plan.blocks);

  const thread_team team(plan.useful_threads);
  if (team.size() > 1) plan = plan_for(problem, team.size());
  team.share(plan.blocks,
             [&](std::int64_t first, std::int64_t end) { compute(plan, problem, first, end); });
}

}  // namespace spanwise::detail::blas
