// Gives the CUDA kernels their device's traits, stream and workspace.
#include <spanwise/detail/memory/dispatch.hpp>

#include "native/blas/cuda/gemm.hpp"
#include "src/backends/cuda/context.hpp"
#include "src/operations/blas/implementation.hpp"
#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {
namespace {

cuda::gpu_traits traits_of(const device_info& device) {
  CUdevice handle = 0;
  cuda::check(cuda::driver().cuDeviceGet(&handle, device.number), "cuDeviceGet");
  // The device's max_scratch_bytes is what OpenMP kernels can have, which may be far less.
  int scratch_bytes = 0;
  cuda::check(cuda::driver().cuDeviceGetAttribute(
                  &scratch_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, handle),
              "cuDeviceGetAttribute");
  return {cuda::compute_capability(device), device.compute_units,
          static_cast<std::size_t>(scratch_bytes)};
}

gemm_choice choose_on_cuda(const queue& where, const gemm_problem& problem) {
  const cuda::gemm_plan plan = cuda::plan_gemm(problem, traits_of(where.device()));
  return {plan.kernel_name, plan.uses_tensor_tier ? gemm_tier::tensor : gemm_tier::exact, true};
}

void run_on_cuda(const queue& where, queue_call& call, const gemm_problem& problem) {
  const cuda::gpu_traits gpu = traits_of(where.device());
  const cuda::gemm_plan plan = cuda::plan_gemm(problem, gpu);
  if (!plan.uses_tensor_tier) settle_for_exact_tier(problem, plan.kernel_name);
  void* const workspace = call.temporary(plan.workspace_bytes);
  enqueue(call, [plan, problem, gpu, workspace](queue_call& now) {
    void* const stream = now.state().device->native_stream();
    if (const char* failure = cuda::run_gemm(plan, problem, gpu, workspace, stream))
      refuse(errc::device_failure, now.name().text(), ": cannot start ", plan.kernel_name, ": ",
             failure);
  });
}

}  // namespace

constinit const gemm_implementation native_cuda_gemm{choose_on_cuda, run_on_cuda};

}  // namespace spanwise::detail
