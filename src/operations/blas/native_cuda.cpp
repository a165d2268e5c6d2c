// Gives the CUDA kernels their device's traits, stream and workspace.
#include <optional>

#include "native/blas/cuda/gemm.hpp"
#include "src/operations/blas/small_products.hpp"
#include "src/operations/native_gpu.hpp"

namespace spanwise::detail {
namespace {

gemm_choice choose_on_cuda(const queue& where, const blas_product& problem) {
  if (is_small_batch(problem, most_small_side_if_native)) return small_batch_if_native;
  const cuda::gemm_plan plan = cuda::plan_gemm(problem, gpu_traits_of(state_of(where)));
  return {plan.kernel_name, plan.uses_tensor_tier ? gemm_tier::tensor : gemm_tier::exact, true};
}

void enqueue_product(const queue& where, queue_call& call, const blas_product& problem,
                     const std::optional<blas_product>& joined) {
  const cuda::gpu_traits gpu = gpu_traits_of(state_of(where));
  const cuda::gemm_plan plan = cuda::plan_gemm(problem, gpu);
  if (!plan.uses_tensor_tier) settle_for_exact_tier(problem, plan.kernel_name);
  void* const workspace = call.temporary(plan.workspace_bytes);
  enqueue_native(call, plan.kernel_name, gpu, [=](const cuda::launch_site& site) {
    return cuda::run_gemm(plan, problem, workspace, site, joined ? &*joined : nullptr);
  });
}

void run_on_cuda(const queue& where, queue_call& call, const blas_product& problem) {
  if (is_small_batch(problem, most_small_side_if_native)) return run_small_batch(call, problem);
  enqueue_product(where, call, problem, std::nullopt);
}

bool may_join_on_cuda(const queue& where, const blas_product& parts) {
  return !is_small_batch(parts, most_small_side_if_native) &&
         cuda::may_join_parts_of(cuda::plan_gemm(parts, gpu_traits_of(state_of(where))));
}

void run_and_join_on_cuda(const queue& where, queue_call& call, const blas_product& parts,
                          const blas_product& whole) {
  enqueue_product(where, call, parts, whole);
}

}  // namespace

constinit const gemm_implementation native_cuda_gemm{choose_on_cuda, run_on_cuda, false,
                                                     may_join_on_cuda, run_and_join_on_cuda};

}  // namespace spanwise::detail
