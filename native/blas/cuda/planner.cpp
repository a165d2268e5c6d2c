#include "native/blas/cuda/planner.hpp"

#include <algorithm>
#include <bit>

#include "native/blas/cuda/cost_model.hpp"

namespace spanwise::detail::cuda {
namespace {

/// Beyond this a slower kernel that needs none is better than running out of memory.
constexpr std::size_t max_workspace_bytes = std::size_t{2} << 30;

/// TMA has 32-bit coordinates and 40-bit strides in bytes.
bool fits_tensor_maps(const gemm_task& task) {
  const std::int64_t extent = std::max({task.a.extent, task.b.extent, task.k, task.batches});
  const std::int64_t stride =
      std::max({task.a.outer_stride, task.a.k_stride, task.a.batch_stride, task.b.outer_stride,
                task.b.k_stride, task.b.batch_stride, task.c.row_stride, task.c.batch_stride});
  return extent < (1 << 30) && stride < (std::int64_t{1} << 39);
}

bool computes(const gemm_kernel& kernel, const gemm_task& task, bool tensor_tier) {
  // With k = 0 no tier has anything to sum.
  if (task.k == 0) return kernel.loads == loading::none && kernel.input == task.input;
  if (kernel.tensor_tier != tensor_tier) return false;
  if (kernel.loads == loading::tensor_map && !fits_tensor_maps(task)) return false;
  // The large f32 kernels serve 16-bit inputs too, once packing has widened them.
  return kernel.input == task.input ||
         (kernel.loads == loading::outer_major && kernel.input == arithmetic_type_of(task.input));
}

using plan_key = std::array<std::int64_t, 23>;

/// All that a plan depends on. No valid problem's key is all zeros.
plan_key key_of(const gemm_problem& p, const gpu_traits& gpu) {
  const auto misalignment = [](const void* data) {
    // Sound: only the address's low bits are used.
    return static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(data) % sector_bytes);
  };
  // clang-format off
  return {p.m, p.n, p.k, p.batches,
          static_cast<int>(p.input), static_cast<int>(p.output), p.tensor_tier ? 1 : 0,
          misalignment(p.a.data), p.a.row_stride, p.a.column_stride, p.a.batch_stride,
          misalignment(p.b.data), p.b.row_stride, p.b.column_stride, p.b.batch_stride,
          misalignment(p.c.data), p.c.row_stride, p.c.column_stride, p.c.batch_stride,
          gpu.architecture, gpu.is_hopper ? 1 : 0, gpu.multiprocessors,
          static_cast<std::int64_t>(gpu.max_shared_bytes)};
  // clang-format on
}

}  // namespace

bool runs_on(const gemm_kernel& kernel, const gpu_traits& gpu) {
  if (kernel.loads == loading::none) return true;
  return (kernel.hopper_only ? gpu.is_hopper : gpu.architecture >= 80) &&
         kernel.shared_bytes <= gpu.max_shared_bytes &&
         kernel.blocks_per_tile <= gpu.multiprocessors;
}

void for_each_plan(const gemm_problem& problem, const gpu_traits& gpu, kernel_list kernels,
                   const std::function<void(const gemm_plan&, double)>& visit) {
  const bool tensor_tier = problem.tensor_tier && gpu.architecture >= 80;
  for (const bool transposes : {false, true}) {
    const gemm_task task = make_task(problem, tensor_tier, transposes);
    for (const gemm_kernel& kernel : kernels) {
      if (!computes(kernel, task, tensor_tier) || !runs_on(kernel, gpu)) continue;
      const bool may_pack =
          !reads_in_vectors(kernel, task, task.a) || !reads_in_vectors(kernel, task, task.b);
      const bool must_pack =
          may_pack && (kernel.loads == loading::tensor_map || kernel.input != task.input);
      const bool may_split = task.k > task.segment_length && kernel.loads != loading::none;
      for (const bool packs : {false, true}) {
        for (const gemm_route route :
             {gemm_route{transposes, packs},
              {.transposes = transposes, .packs = packs, .splits = true},
              {.transposes = transposes, .packs = packs, .relays = true}}) {
          if ((packs ? !may_pack : must_pack) || (route.splits && !may_split) ||
              (route.relays && !may_relay(kernel, task, gpu)))
            continue;
          const gemm_steps steps = lay_out_steps(task, kernel, route, gpu, nullptr);
          const std::size_t workspace_bytes = steps.workspace_bytes();
          if (workspace_bytes > max_workspace_bytes) continue;
          const int index = static_cast<int>(&kernel - kernels.data());
          visit({kernel.name.c_str(), tensor_tier, workspace_bytes, index, route},
                estimate_nanoseconds(steps, kernel, gpu));
        }
      }
    }
  }
}

gemm_plan fastest_plan(const gemm_problem& problem, const gpu_traits& gpu, kernel_list kernels) {
  struct {
    gemm_plan plan{};
    double nanoseconds = 0;
  } best;
  for_each_plan(problem, gpu, kernels, [&best](const gemm_plan& plan, double nanoseconds) {
    if (best.plan.kernel_name == nullptr || nanoseconds < best.nanoseconds)
      best = {plan, nanoseconds};
  });
  return best.plan;
}

launch_error run_plan(const gemm_plan& plan, const gemm_problem& problem, kernel_list kernels,
                      void* workspace, const launch_site& site, const blas_product* joined) {
  const gemm_kernel& kernel = kernels[plan.kernel_index];
  gemm_task task = make_task(problem, plan.uses_tensor_tier, plan.route.transposes);
  if (joined != nullptr) task.c = joined_output(*joined, plan.route.transposes);
  return launch_steps(lay_out_steps(task, kernel, plan.route, site.gpu, workspace), kernel, site);
}

gemm_plan plan_gemm(const gemm_problem& problem, const gpu_traits& gpu) {
  // Planning takes about as long as a launch, and programs repeat a few shapes.
  struct remembered {
    plan_key key;
    gemm_plan plan;
  };
  constexpr int slot_bits = 6;
  thread_local std::array<remembered, 1 << slot_bits> recent{};
  const plan_key key = key_of(problem, gpu);
  std::uint64_t hash = 0;
  for (const std::int64_t value : key)
    hash = (std::rotl(hash, 23) + static_cast<std::uint64_t>(value)) * 0x9e3779b97f4a7c15;
  remembered& slot = recent[hash >> (64 - slot_bits)];
  if (slot.key != key) slot = {key, fastest_plan(problem, gpu, all_kernels())};
  return slot.plan;
}

launch_error run_gemm(const gemm_plan& plan, const gemm_problem& problem, void* workspace,
                      const launch_site& site, const blas_product* joined) {
  return run_plan(plan, problem, all_kernels(), workspace, site, joined);
}

bool may_join_parts_of(const gemm_plan& plan) {
  return all_kernels()[plan.kernel_index].may_join_parts && !plan.route.splits;
}

}  // namespace spanwise::detail::cuda
