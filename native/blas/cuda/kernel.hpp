// What the planner knows of a kernel, and the tables that it chooses from.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "native/blas/cuda/gemm.hpp"
#include "native/gpu/gemm_task.hpp"

namespace spanwise::detail::cuda {

/// The unit in which L2 is read.
inline constexpr int sector_bytes = 32;

/// The terms of a kernel's time, in nanoseconds, as `spanwise-tuner fit` prints them. A step is one
/// value of k for one tile. "Alone" is a thread block's latency with a multiprocessor to itself,
/// and "shared" its part of the time of a full one. cost_model.cpp adds the terms up.
struct kernel_cost {
  float start;  ///< Once for each launch.
  float step_alone, step_shared;
  float tile_alone, tile_shared;  ///< To write a tile of C.
  /// Added to a step for each line of its operands, if all thread blocks read that line at once.
  float crowded_load = 0;
  float slow_load = 0;   ///< The same if the line is loaded element by element, or by TMA.
  float slow_store = 0;  ///< Added to a tile if C is not aligned.
  float relay = 0;       ///< To pass a tile's sums on and take another's.
};

/// A relay cuts k at multiples of this.
inline constexpr int relay_step = 64;
/// A relay's memory has these flags for each worker, and then each worker's tiles of sums.
inline constexpr int relay_flags_each = 32;

/// A segment's chains are one tile, and the total of the segments before it another.
constexpr int relayed_tiles(const gemm_task& task) { return task.k > task.segment_length ? 2 : 1; }

/// How a kernel gets A and B into shared memory.
enum class loading {
  none,         ///< It reads global memory directly.
  any_layout,   ///< In vectors from any aligned operand, otherwise by elements.
  outer_major,  ///< The same, but a k-major operand goes by elements too.
  tensor_map,   ///< By TMA, from aligned operands only.
};

struct gemm_kernel {
  std::string name;
  element_type input;
  bool tensor_tier;
  bool hopper_only;
  loading loads;
  int tile_m, tile_n;
  int k_step;           ///< It pads k to a multiple of this.
  int blocks_per_tile;  ///< The size of a cluster.
  int resident_blocks;  ///< The thread blocks that share one multiprocessor.
  bool may_relay = false;
  bool may_join_parts = false;
  std::size_t shared_bytes;
  kernel_cost cost;
  launch_error (*launch)(const gemm_task&, const launch_site&);
};

/// The thread blocks that run at once.
inline std::int64_t most_workers(const gemm_kernel& kernel, const gpu_traits& gpu) {
  return std::int64_t{gpu.multiprocessors} * kernel.resident_blocks;
}

using kernel_list = std::span<const gemm_kernel>;

std::vector<gemm_kernel> plain_kernels();
std::vector<gemm_kernel> f64_kernels();
std::vector<gemm_kernel> f32_kernels();
std::vector<gemm_kernel> exact_16_bit_kernels();
std::vector<gemm_kernel> tensor_kernels();

std::vector<gemm_kernel> joined(std::initializer_list<std::vector<gemm_kernel>> lists);

/// Every table. `gemm_plan::kernel_index` counts in this list.
kernel_list all_kernels();

/// Such as "gemm_f64_mma_128x128x16".
std::string kernel_name(element_type input, const char* method, int tile_m, int tile_n, int tile_k);

}  // namespace spanwise::detail::cuda
