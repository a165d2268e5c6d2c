// The loops of Base_CUDA and Base_HIP.
#pragma once

#include <algorithm>
#include <array>

#include "bench/baselines/gpu_primitives.cuh"
#include "bench/baselines/gpu_teams.cuh"

namespace bench::baseline::gpu {

constexpr int block_size = 256;
constexpr int block_width = 32, block_height = block_size / block_width;

template <class Body>
__global__ __launch_bounds__(block_size) void loop_1d(index n, Body body) {
  const index i = index{blockIdx.x} * block_size + threadIdx.x;
  if (i < n) body(i);
}

template <class Body>
__global__ __launch_bounds__(block_size) void loop_2d(index rows, index columns, Body body) {
  const index i = blockIdx.y * block_height + threadIdx.y,
              j = blockIdx.x * block_width + threadIdx.x;
  if (i < rows && j < columns) body(i, j);
}

template <class Body>
__global__ __launch_bounds__(block_size) void loop_3d(index rows, index columns, Body body) {
  const index j = blockIdx.y * block_height + threadIdx.y,
              k = blockIdx.x * block_width + threadIdx.x;
  if (j < rows && k < columns) body(blockIdx.z, j, k);
}

constexpr int histogram_items_per_thread = 8;

__global__ __launch_bounds__(block_size) void histogram_kernel(index n,
                                                               const index* __restrict__ bins,
                                                               unsigned long long* totals) {
  __shared__ unsigned counts[histogram_bins];
  const unsigned thread = threadIdx.x;
  const index first = index{blockIdx.x} * block_size * histogram_items_per_thread + thread;
  int items[histogram_items_per_thread];
  for (int item = 0; item < histogram_items_per_thread; ++item) {
    const index i = first + index{item} * block_size;
    items[item] = i < n ? static_cast<int>(bins[i]) : -1;
  }
  if (thread < histogram_bins) counts[thread] = 0;
  __syncthreads();
  for (const int bin : items) {
    if (bin >= 0) atomicAdd(&counts[bin], 1U);
  }
  __syncthreads();
  if (thread < histogram_bins && counts[thread] != 0) atomicAdd(&totals[thread], counts[thread]);
}

// Host code cannot ask nvcc for the result type of a device lambda.
template <class Term>
struct real_term {
  Term term;
  __device__ double operator()(index i) const { return term(i); }
};

struct summarise {
  __host__ __device__ int_summary operator()(int value) const { return {value, value, value}; }
  __host__ __device__ int_summary operator()(int_summary a, int_summary b) const {
    return {a.sum + b.sum, a.min < b.min ? a.min : b.min, a.max > b.max ? a.max : b.max};
  }
};

struct is_negative {
  __host__ __device__ bool operator()(double value) const { return value < 0; }
};

// Enqueues `work(result)` and waits for the result.
template <class T, class Work>
T result_of(Work work) {
  T* result = pinned_result<T>();
  work(result);
  wait();
  return *result;
}

struct loops {
  using team_kernels = shared_memory_kernels;

  template <class Body>
  static void for_each(index n, Body body) {
    loop_1d<<<blocks_for(n, block_size), block_size, 0, stream()>>>(n, body);
  }

  template <class Body>
  static void for_each(index rows, index columns, Body body) {
    const dim3 grid(blocks_for(columns, block_width), blocks_for(rows, block_height));
    loop_2d<<<grid, dim3(block_width, block_height), 0, stream()>>>(rows, columns, body);
  }

  template <class Body>
  static void for_each(index planes, index rows, index columns, Body body) {
    const dim3 grid(blocks_for(columns, block_width), blocks_for(rows, block_height),
                    blocks_for(planes, 1));
    loop_3d<<<grid, dim3(block_width, block_height), 0, stream()>>>(rows, columns, body);
  }

  __device__ static void atomic_add(double& target, double value) { atomicAdd(&target, value); }

  template <class Term>
  static double sum(index n, Term term) {
    const auto terms =
        make_transform_iterator(make_counting_iterator(index{0}), real_term<Term>{term});
    return result_of<double>([&](double* result) { gpu::sum(terms, n, result); });
  }

  static double sum_of_array(index n, const double* x) {
    return result_of<double>([&](double* result) { gpu::sum(x, n, result); });
  }

  static int_summary sum_min_max(index n, const int* v) {
    return result_of<int_summary>([&](int_summary* result) {
      gpu::reduce(make_transform_iterator(v, summarise{}), n, result, summarise{});
    });
  }

  static index list_negatives(index n, const double* x, int* list) {
    return result_of<int>([&](int* count) {
      select_indices(make_transform_iterator(x, is_negative{}), n, list, count);
    });
  }

  static void histogram(index n, const index* bins, std::uint64_t* counts) {
    using all_counts = std::array<unsigned long long, histogram_bins>;
    auto* totals = static_cast<unsigned long long*>(scratch(sizeof(all_counts)));
    check(BENCH_GPU(MemsetAsync)(totals, 0, sizeof(all_counts), stream()), "zero the counts");
    const unsigned blocks = blocks_for(n, index{block_size} * histogram_items_per_thread);
    histogram_kernel<<<blocks, block_size, 0, stream()>>>(n, bins, totals);
    all_counts* pinned = pinned_result<all_counts>();
    transfer(pinned, totals, sizeof(all_counts));
    std::copy(pinned->begin(), pinned->end(), counts);
  }

  static void exclusive_scan(index n, const double* x, double* y) { exclusive_sum(x, n, y); }
};

}  // namespace bench::baseline::gpu
