#include "native/blas/cuda/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "native/gpu/nvidia/tensor_map.hpp"

namespace spanwise::detail::cuda {
namespace {

// Of an H200. Other GPUs differ, but mostly in ways that keep the ranking.
constexpr double bytes_per_nanosecond = 4100;
/// A product of fewer bytes tends to find them in L2.
constexpr double cached_bytes = 36e6, cached_bytes_per_nanosecond = 8200;
constexpr double launch_nanoseconds = 1800;
constexpr double packed_elements_per_nanosecond = 550;
/// Computing and waiting for memory overlap, but for this fraction of the shorter of the two.
constexpr double exposed_share = 0.1;
/// How many times longer a store takes when each element has a sector of memory to itself.
constexpr double scattered_store_factor = 6;
/// How many times longer TMA takes over a line that starts inside a sector.
constexpr double straddling_line_factor = 1.5;
/// The fraction by which TMA slows down while every multiprocessor loads from L2.
constexpr double busy_l2_delay = 0.5;

double real(std::int64_t count) { return static_cast<double>(count); }

/// The time of the busiest multiprocessor. Its tiles run in rounds, each as long as the slower of
/// one tile's latency and the throughput of all.
double tile_nanoseconds(const gemm_steps& plan, const gemm_kernel& kernel, const gpu_traits& gpu) {
  const gemm_task& task = plan.product;
  const kernel_cost& cost = kernel.cost;
  const double tiles_m = std::ceil(real(task.a.extent) / kernel.tile_m);
  const double tiles_n = std::ceil(real(task.b.extent) / kernel.tile_n);
  const double tiles = tiles_m * tiles_n * real(task.batches) * real(task.splits);
  const double mean_blocks = tiles * kernel.blocks_per_tile / gpu.multiprocessors;
  const double busy_share = std::min(1.0, mean_blocks);
  const auto slowness_of = [&](const operand& x) {
    if (kernel.loads != loading::tensor_map) return reads_in_vectors(kernel, task, x) ? 0.0 : 1.0;
    const bool straddles = !lines_start_at_multiples(x, task.input, sector_bytes);
    return (straddles ? straddling_line_factor : 1) * (1 + busy_l2_delay * busy_share * busy_share);
  };
  const auto loads_of = [&](const operand& x, int tile, double readers) {
    const double crowding = readers / std::max(tiles_m * tiles_n, real(gpu.multiprocessors));
    std::int64_t lines = std::min<std::int64_t>(x.extent, tile);
    // A box can end early only between its lines.
    if (kernel.loads == loading::tensor_map && !x.k_major) lines = round_up(lines, box_length);
    return real(lines) * (crowding * cost.crowded_load + slowness_of(x) * cost.slow_load);
  };
  const double loads =
      loads_of(task.a, kernel.tile_m, tiles_n) + loads_of(task.b, kernel.tile_n, tiles_m);
  const double slow_stores = task.c.aligned              ? 0
                             : task.c.column_stride <= 1 ? cost.slow_store
                                                         : scattered_store_factor * cost.slow_store;
  const double depth = real(task.splits > 1 ? task.segment_length : task.k);
  const double steps = std::ceil(depth / kernel.k_step) * kernel.k_step;
  const double extra = steps * loads + slow_stores;
  const double alone = steps * cost.step_alone + cost.tile_alone + extra;
  const double shared = steps * cost.step_shared + cost.tile_shared + extra;

  if (plan.relay_bytes > 0) return mean_blocks * shared + cost.relay;
  const double each = std::ceil(mean_blocks);
  const double resident = kernel.resident_blocks;
  const double full_rounds = std::ceil(each / resident) - 1;
  const double last_round = std::max(alone, (each - full_rounds * resident) * shared);
  return full_rounds * resident * shared + last_round;
}

double memory_nanoseconds(const gemm_task& task) {
  const auto elements = [&](const operand& x) {
    return real(x.extent) * real(task.k) * real(matrix_count(x, task.batches));
  };
  const double outputs = real(task.a.extent * task.b.extent * task.batches * task.splits);
  const double bytes = (elements(task.a) + elements(task.b)) * real(size_of(task.input)) +
                       outputs * real(size_of(task.c.type));
  return bytes / (bytes < cached_bytes ? cached_bytes_per_nanosecond : bytes_per_nanosecond);
}

}  // namespace

double estimate_nanoseconds(const gemm_steps& steps, const gemm_kernel& kernel,
                            const gpu_traits& gpu) {
  const double tiles = tile_nanoseconds(steps, kernel, gpu);
  const double memory = memory_nanoseconds(steps.product);
  double time =
      kernel.cost.start + std::max(tiles, memory) + exposed_share * std::min(tiles, memory);
  if (const auto bytes = static_cast<double>(steps.packed_bytes); bytes > 0)
    time += launch_nanoseconds +
            std::max(bytes / real(size_of(kernel.input)) / packed_elements_per_nanosecond,
                     2 * bytes / bytes_per_nanosecond);
  if (steps.partial_bytes > 0)
    time += launch_nanoseconds + static_cast<double>(steps.partial_bytes) / bytes_per_nanosecond;
  return time;
}

}  // namespace spanwise::detail::cuda
