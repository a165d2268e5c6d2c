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
const char* pack(const operand& x, const gemm_task& task, void* to, void* stream) {
  static_assert(sizeof(Bits) == sizeof(T));
  const std::int64_t vectors = packed_bytes(x, task) / vector_bytes;
  const auto groups = static_cast<int>(std::min(divide_up(vectors, group_size), most_groups));
  return launch(
      pack_kernel<Bits>{x, line_length(x, task), line_count(x, task), vectors, groups, to}, groups,
      stream);
}

/// The task of writing each segment's sums, as they are, to a matrix of its own in `workspace`.
gemm_task to_segments(gemm_task task, void* workspace) {
  output& sums = task.c = {};
  sums.data = workspace;
  sums.type = arithmetic_type_of(task.input);
  sums.column_stride = 1;
  sums.row_stride = task.b.extent;
  sums.split_stride = task.a.extent * sums.row_stride;
  sums.batch_stride = task.splits * sums.split_stride;
  sums.alpha = 1;
  return task;
}

template <class Math>
const char* run_with(const gemm_plan& plan, const gemm_task& task, void* workspace, void* stream) {
  using sum = typename Math::sum;
  using product = product_kernel<Math>;
  const gemm_task first = plan.splits ? to_segments(task, workspace) : task;
  const char* const failure = launch(
      product{first, decltype(product::schedule)(first), plan.groups, static_cast<sum*>(workspace)},
      plan.groups, stream);
  if (failure != nullptr || !plan.splits) return failure;
  const std::int64_t elements = task.batches * task.a.extent * task.b.extent;
  return launch(add_segments_kernel<typename Math::input, sum>{task, static_cast<sum*>(workspace)},
                static_cast<int>(divide_up(elements, group_size)), stream);
}

using runner = const char* (*)(const gemm_plan&, const gemm_task&, void*, void*);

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

const char* run_gemm(const gemm_plan& plan, const gemm_problem& problem, void* workspace,
                     void* stream) {
  gemm_task task = make_task(problem, plan.uses_tensor_tier, plan.transposes);
  if (plan.splits) task.splits = divide_up(task.k, task.segment_length);
  for (operand* x : {&task.a, &task.b}) {
    const std::int64_t bytes = packed_bytes(*x, task);
    if (bytes == 0) continue;
    const auto copy =
        gemm_elements::visit(task.input, [](auto element) { return &pack<decltype(element)>; });
    if (const char* failure = copy(*x, task, workspace, stream)) return failure;
    *x = packed_at(workspace, *x, task);
    workspace = static_cast<std::byte*>(workspace) + bytes;
  }
  const runner run = plan.tile == large_tile ? runner_for<large_tile>(task.input, plan.uses_mfma)
                                             : runner_for<small_tile>(task.input, plan.uses_mfma);
  return run(plan, task, workspace, stream);
}

}  // namespace spanwise::detail::hip
