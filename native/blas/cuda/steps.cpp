#include "native/blas/cuda/steps.hpp"

namespace spanwise::detail::cuda {
namespace {

constexpr std::int64_t workspace_alignment = 256;
constexpr std::int64_t cache_line_bytes = 128;

void* at(void* workspace, std::size_t offset) {
  return workspace == nullptr ? nullptr : static_cast<std::byte*>(workspace) + offset;
}

void add_pack(gemm_steps& steps, operand& x, const gemm_kernel& kernel, void* workspace) {
  const gemm_task& task = steps.whole;
  const std::int64_t size = size_of(kernel.input);
  const operand from = x;
  x.k_major = x.k_major && kernel.loads != loading::outer_major;
  const std::int64_t line_bytes = line_length(x, task) * size;
  const std::int64_t alignment = line_bytes > cache_line_bytes ? cache_line_bytes : vector_bytes;
  x = packed_at(at(workspace, steps.packed_bytes), x, round_up(line_bytes, alignment) / size, task);
  steps.packs[steps.pack_count++] = {from, x};
  steps.packed_bytes += round_up(x.whole_vectors_end * size, workspace_alignment);
}

void add_split(gemm_steps& steps, void* workspace) {
  gemm_task& task = steps.product;
  task.splits = steps.whole.splits = divide_up(task.k, task.segment_length);
  const std::int64_t size = size_of(arithmetic_type_of(task.input));
  task.c = segment_sums_at(at(workspace, steps.packed_bytes),
                           round_up(task.b.extent, vector_bytes / size), task);
  steps.partial_bytes = task.batches * task.c.batch_stride * size;
}

void add_relay(gemm_steps& steps, const gemm_kernel& kernel, const gpu_traits& gpu,
               void* workspace) {
  const std::size_t tile_bytes =
      size_of(arithmetic_type_of(kernel.input)) * kernel.tile_m * kernel.tile_n;
  steps.product.relay = at(workspace, steps.packed_bytes);
  steps.relay_bytes = most_workers(kernel, gpu) * (relay_flags_each * sizeof(unsigned) +
                                                   relayed_tiles(steps.product) * tile_bytes);
}

}  // namespace

bool may_relay(const gemm_kernel& kernel, const gemm_task& task, const gpu_traits& gpu) {
  // Up to this k a relay counts its steps in 32 bits. Beyond it, a split balances as well.
  if (!kernel.may_relay || task.k <= relay_step || task.k > 1 << 17) return false;
  const std::int64_t tiles = divide_up(task.a.extent, kernel.tile_m) *
                             divide_up(task.b.extent, kernel.tile_n) * task.batches;
  return tiles > most_workers(kernel, gpu) && tiles % most_workers(kernel, gpu) != 0;
}

bool reads_in_vectors(const gemm_kernel& kernel, const gemm_task& task, const operand& x) {
  if (kernel.input != task.input) return false;
  switch (kernel.loads) {
    case loading::none:
      return true;
    case loading::any_layout:
      return x.aligned;
    case loading::outer_major:
      return x.aligned && !x.k_major;
    case loading::tensor_map:  // Its lines must not overlap.
      return x.aligned && (x.k_major ? x.extent == 1 || x.outer_stride >= task.k
                                     : task.k == 1 || x.k_stride >= x.extent);
  }
  return false;
}

gemm_steps lay_out_steps(const gemm_task& task, const gemm_kernel& kernel, gemm_route route,
                         const gpu_traits& gpu, void* workspace) {
  gemm_steps steps{task, task, {}, 0, 0, 0, 0};
  steps.product.input = kernel.input;
  for (operand* x : {&steps.product.a, &steps.product.b})
    if (route.packs && !reads_in_vectors(kernel, task, *x)) add_pack(steps, *x, kernel, workspace);
  if (route.splits) add_split(steps, workspace);
  if (route.relays) add_relay(steps, kernel, gpu, workspace);
  return steps;
}

launch_error launch_steps(const gemm_steps& steps, const gemm_kernel& kernel,
                          const launch_site& site) {
  if (steps.relay_bytes > 0)
    if (const launch_error error = launch_clear_flags(
            steps.product.relay, most_workers(kernel, site.gpu) * relay_flags_each, site))
      return error;
  if (steps.pack_count > 0)
    if (const launch_error error = launch_pack(steps, site)) return error;
  if (const launch_error error = kernel.launch(steps.product, site)) return error;
  return steps.partial_bytes > 0 ? launch_add_partials(steps.whole, steps.product.c, site)
                                 : nullptr;
}

}  // namespace spanwise::detail::cuda
