// Gives the SIMD kernels their instruction set, threads and workspace.
#include <omp.h>
#include <unistd.h>

#include <spanwise/detail/memory/dispatch.hpp>

#include "native/blas/cpu/gemm.hpp"
#include "src/operations/blas/implementation.hpp"
#include "src/operations/chosen_instruction_set.hpp"

namespace spanwise::detail {
namespace {

std::int64_t l2_cache_bytes() {
  constexpr long assumed = 512L << 10;
#ifdef _SC_LEVEL2_CACHE_SIZE
  if (const long reported = sysconf(_SC_LEVEL2_CACHE_SIZE); reported > 0) return reported;
#endif
  return assumed;
}

cpu::gemm_plan plan_for_cpu(const gemm_problem& problem) {
  static const cpu::instruction_set instructions = cpu::choose_instruction_set();
  static const std::int64_t cache_bytes = l2_cache_bytes();
  const bool may_fork = omp_get_active_level() < omp_get_max_active_levels();
  return cpu::plan_gemm(problem, {instructions, may_fork ? omp_get_max_threads() : 1, cache_bytes});
}

gemm_choice choose_on_cpu(const queue&, const gemm_problem& problem) {
  return {plan_for_cpu(problem).kernel_name, gemm_tier::exact, true};
}

void run_on_cpu(const queue&, queue_call& call, const gemm_problem& problem) {
  const cpu::gemm_plan chosen = plan_for_cpu(problem);
  settle_for_exact_tier(problem, chosen.kernel_name);
  enqueue(call, [chosen, problem, workspace = call.temporary(chosen.workspace_bytes)](queue_call&) {
    cpu::run_gemm(chosen, problem, workspace);
  });
}

}  // namespace

constinit const gemm_implementation native_cpu_gemm{choose_on_cpu, run_on_cpu};

}  // namespace spanwise::detail
