// Gives the CPU kernels the BLAS library's threads and workspace.
#include "native/blas/cpu/gemm.hpp"
#include "src/interfaces/blas/buffer.hpp"
#include "src/interfaces/blas/product.hpp"
#include "src/interfaces/blas/settings.hpp"
#include "src/interfaces/blas/thread_team.hpp"

namespace spanwise::detail::blas {

static_assert(buffer::alignment % cpu::workspace_alignment == 0);

void multiply_on_cpu(const char* routine, const gemm_problem& problem) {
  const settings& chosen = the_settings();
  const auto plan_for = [&](int threads) {
    return cpu::plan_gemm(problem, {chosen.instructions, threads, chosen.l2_cache_bytes});
  };
  cpu::gemm_plan plan = plan_for(1);
  const auto compute = [&](std::int64_t first, std::int64_t end) {
    const buffer workspace(routine, plan.workspace_bytes);
    cpu::compute_blocks(plan, problem, first, end, workspace.data());
  };
  // A small product touches nothing that other threads write.
  if (plan.useful_threads == 1) return compute(0, plan.blocks);

  const thread_team team(plan.useful_threads);
  if (team.size() > 1) plan = plan_for(team.size());
  team.share(plan.blocks, compute);
}

}  // namespace spanwise::detail::blas
