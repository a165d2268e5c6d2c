// What the planner knows of a kernel, and the tables that it chooses from.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "native/blas/cuda/gemm.hpp"
#include "native/blas/cuda/task.hpp"

namespace spanwise::detail::cuda {

struct launch_site {
  gpu_traits gpu;
  cudaStream_t stream;
};

/// Nanoseconds that a kernel takes, as `spanwise-tuner fit` prints them. See cost_model.cpp.
struct kernel_cost {
  float start;        ///< Once.
  float step_alone;   ///< For a tile and one value of k, with the multiprocessor to itself.
  float step_shared;  ///< The same, as a share of a full multiprocessor's time.
  float tile_alone;   ///< To write a tile.
  float tile_shared;
  float crowded_load;  ///< More for each value of k and each line that all blocks read at once.
  float slow_load;     ///< The same for each line that loads by elements, or by the copy engine.
  float slow_store;    ///< More for a tile of an unaligned C.
};

/// How a kernel gets A and B into shared memory.
enum class loading {
  none,         ///< It reads global memory directly.
  any_layout,   ///< In vectors from any aligned operand, otherwise by elements.
  outer_major,  ///< The same, but a k-major operand goes by elements too.
  tensor_map,   ///< By the copy engine, from aligned operands only.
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
  int blocks_per_multiprocessor;
  std::size_t scratch_bytes;
  kernel_cost cost;
  cudaError_t (*launch)(const gemm_task&, const launch_site&);
};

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
