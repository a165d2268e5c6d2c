// The CUDA and HIP kernels that use shared memory.
#pragma once

#include "bench/baselines/gpu_runtime.hpp"
#include "bench/baselines/mass_element.hpp"

namespace bench::baseline::gpu {

inline constexpr int tile = mat_mat_tile;

__global__ __launch_bounds__(tile* tile) void mat_mat_kernel(index n, const double* __restrict__ x,
                                                             const double* __restrict__ y,
                                                             double* __restrict__ c) {
  __shared__ double x_tile[tile][tile], y_tile[tile][tile];
  const unsigned i = threadIdx.y, j = threadIdx.x;
  const index row = index{blockIdx.y} * tile + i, column = index{blockIdx.x} * tile + j;
  double sum = 0;
  for (index first = 0; first < n; first += tile) {
    x_tile[i][j] = row < n && first + j < n ? x[row * n + first + j] : 0;
    y_tile[i][j] = first + i < n && column < n ? y[(first + i) * n + column] : 0;
    __syncthreads();
    BENCH_UNROLL(16)
    for (int k = 0; k < tile; ++k) sum += x_tile[i][k] * y_tile[k][j];
    __syncthreads();
  }
  if (row < n && column < n) c[row * n + column] = sum;
}

// The block is at least as wide and as high as every phase.
struct block_team {
  template <class Step>
  __device__ static void phase(int nx, int ny, Step step) {
    const auto x = static_cast<int>(threadIdx.x), y = static_cast<int>(threadIdx.y);
    if (x < nx && y < ny) step(x, y);
    __syncthreads();
  }
};

__global__ __launch_bounds__(assembly_threads) void mass3dea_kernel(mass_operands operands,
                                                                    double* __restrict__ mass) {
  __shared__ assembly_scratch shared;
  assemble_mass<block_team>(operands, blockIdx.x, shared, mass);
}

__global__ __launch_bounds__(action_threads) void mass3dpa_kernel(
    mass_operands operands, const double* __restrict__ test_basis, const double* __restrict__ x,
    double* __restrict__ y) {
  __shared__ action_scratch shared;
  apply_mass<block_team>(operands, blockIdx.x, shared, test_basis, x, y);
}

inline unsigned blocks_for(index items, index per_block) {
  return static_cast<unsigned>(divide_rounding_up(items, per_block));
}

struct shared_memory_kernels {
  static void mat_mat_shared(index n, const double* x, const double* y, double* c) {
    const dim3 grid(blocks_for(n, tile), blocks_for(n, tile));
    mat_mat_kernel<<<grid, dim3(tile, tile), 0, stream()>>>(n, x, y, c);
  }

  static void mass3dea(mass_operands operands, double* mass) {
    mass3dea_kernel<<<blocks_for(operands.elements, 1), assembly_threads, 0, stream()>>>(operands,
                                                                                         mass);
  }

  static void mass3dpa(mass_operands operands, const double* test_basis, const double* x,
                       double* y) {
    const dim3 block(mass_constants::points, mass_constants::points);
    mass3dpa_kernel<<<blocks_for(operands.elements, 1), block, 0, stream()>>>(operands, test_basis,
                                                                              x, y);
  }
};

}  // namespace bench::baseline::gpu
