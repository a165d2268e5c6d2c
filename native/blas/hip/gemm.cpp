// Instantiates and starts the kernels. This is the only file here that is compiled as HIP.
#include "native/blas/hip/gemm.hpp"

#include "native/blas/hip/fma_math.hpp"
#include "native/blas/hip/kernels.hpp"
#include "native/blas/hip/mfma_math.hpp"
#include "native/blas/hip/packing.hpp"

namespace spanwise::detail::hip {
namespace {

template <class T>
using unsigned_like =
    std::conditional_t<sizeof(T) == 2, std::uint16_t,
                       std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

template <class T, class Bits = unsigned_like<T>>
launch_error pack(const operand& x, const gemm_task& task, void* to, const launch_site& site) {
  static_assert(sizeof(Bits) == sizeof(T));
  const std::int64_t vectors = packed_bytes(x, task) / vector_bytes;
  const auto blocks = static_cast<int>(std::min(divide_up(vectors, block_threads), most_blocks));
  return start(pack_kernel<Bits>{x, line_length(x, task), line_count(x, task), vectors, blocks, to},
               blocks, site);
}

template <class Math>
launch_error run_with(const gemm_plan& plan, const gemm_task& task, void* workspace,
                      const launch_site& site) {
  using sum = typename Math::sum;
  using product = product_kernel<Math>;
  gemm_task first = task;
  if (plan.splits) first.c = segment_sums_at(workspace, task.b.extent, task);
  const launch_error error = start(
      product{first, decltype(product::schedule)(first), plan.blocks, static_cast<sum*>(workspace)},
      plan.blocks, site);
  if (error != nullptr || !plan.splits) return error;
  const std::int64_t elements = task.batches * task.a.extent * task.b.extent;
  return start(add_segments_kernel<typename Math::input, sum>{task, static_cast<sum*>(workspace)},
               static_cast<int>(divide_up(elements, block_threads)), site);
}

using runner = launch_error (*)(const gemm_plan&, const gemm_task&, void*, const launch_site&);

template <class Input, int Tile>
runner runner_for(bool uses_mfma) {
  if constexpr (!std::is_same_v<Input, float>)
    if (uses_mfma) return run_with<mfma_math<Input, Tile>>;
  return run_with<fma_math<Input, Tile>>;
}

template <int Tile>
runner runner_for(element_type input, bool uses_mfma) {
  return gemm_elements::visit(
      input, [=]<class Input>(Input) { return runner_for<Input, Tile>(uses_mfma); });
}

}  // namespace

launch_error run_gemm(const gemm_plan& plan, const gemm_problem& problem, void* workspace,
                      const launch_site& site) {
  gemm_task task = make_task(problem, plan.uses_tensor_tier, plan.transposes);
  if (plan.splits) task.splits = divide_up(task.k, task.segment_length);
  for (operand* x : {&task.a, &task.b}) {
    const std::int64_t bytes = packed_bytes(*x, task);
    if (bytes == 0) continue;
    const auto copy =
        gemm_elements::visit(task.input, [](auto element) { return &pack<decltype(element)>; });
    if (const launch_error error = copy(*x, task, workspace, site)) return error;
    *x = packed_at(workspace, *x, packed_pitch(*x, task), task);
    workspace = static_cast<std::byte*>(workspace) + bytes;
  }
  const runner run = plan.tile == large_tile ? runner_for<large_tile>(task.input, plan.uses_mfma)
                                             : runner_for<small_tile>(task.input, plan.uses_mfma);
  return run(plan, task, workspace, site);
}

}  // namespace spanwise::detail::hip
