// Star stencils of 7 and 25 points on a cube of floats.
#include "bench/kernels/everyday/data.hpp"

namespace bench::everyday_stencils {

constexpr char near[] = "Everyday_STENCIL_7", far[] = "Everyday_STENCIL_25";

#if BENCH_PROBLEM

template <int Reach>
problem define(index size) {
  const index n = cube_side(size), side = n + index{2} * Reach;
  return {.size = n * n * n,
          .extent = n,
          .buffers = {input("u", side * side * side, small_numbers<float>(1)),
                      output("v", n * n * n, constant(0.0F))},
          .tolerance = 0};
}

const registration added[] = {
    add_kernel(near, define<1>, {.reps = 2, .size = index{400} * 400 * 400}),
    add_kernel(far, define<4>, {.reps = 2, .size = index{400} * 400 * 400})};

#elif BENCH_HOST || BENCH_CUDA

#if BENCH_CUDA
constexpr int planes_marched = 32;

/// A thread marches along the slowest axis, with its column in registers.
template <int Reach>
__global__ void march(int n, const float* __restrict__ u, float* __restrict__ v) {
  const auto k = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  const auto j = static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
  const auto first = static_cast<int>(blockIdx.z * planes_marched);
  if (j >= n || k >= n) return;
  const index row = n + 2 * Reach, plane = row * row;
  const float* centre = u + (first + Reach) * plane + (j + Reach) * row + k + Reach;
  float column[2 * Reach + 1];
  for (int i = 1; i <= 2 * Reach; ++i) column[i] = centre[(i - 1 - Reach) * plane];
#pragma unroll 4
  for (int i = first; i < min(first + planes_marched, n); ++i, centre += plane) {
    for (int d = 0; d < 2 * Reach; ++d) column[d] = column[d + 1];
    column[2 * Reach] = centre[Reach * plane];
    float sum = -6 * column[Reach];
    for (int d = 1; d <= Reach; ++d)
      sum += (column[Reach - d] + column[Reach + d] + centre[-d * row] + centre[d * row] +
              centre[-d] + centre[d]) /
             static_cast<float>(1 << d);
    v[(index{i} * n + j) * n + k] = sum;
  }
}
#endif

template <class Loops, int Reach>
rep baseline(pointer_workspace& data) {
  return [n = data.extent(), u = data.pointer<float>("u"), v = data.pointer<float>("v")] {
#if BENCH_CUDA
    const dim3 blocks(gpu::blocks_for(n, 32), gpu::blocks_for(n, 8),
                      gpu::blocks_for(n, planes_marched));
    march<Reach><<<blocks, dim3(32, 8), 0, gpu::stream()>>>(static_cast<int>(n), u, v);
#else
    const index row = n + index{2} * Reach, plane = row * row;
    Loops::for_each(n, n, n, [=](index i, index j, index k) {
      const float* centre = u + (i + Reach) * plane + (j + Reach) * row + k + Reach;
      float sum = -6 * *centre;
      for (int d = 1; d <= Reach; ++d)
        sum += (centre[-d * plane] + centre[d * plane] + centre[-d * row] + centre[d * row] +
                centre[-d] + centre[d]) /
               static_cast<float>(1 << d);
      v[(i * n + j) * n + k] = sum;
    });
#endif
  };
}

const registration added[] = {BENCH_ADD_BASELINES(near, baseline, 1),
                              BENCH_ADD_BASELINES(far, baseline, 4)};

#elif BENCH_SPANWISE

template <int Reach>
rep prepare(array_workspace& data) {
  const index n = data.extent(), side = n + index{2} * Reach;
  return [q = data.queue(), from = data.part<float>("u").reshaped(side, side, side),
          to = data.part<float>("v").reshaped(n, n, n)] {
    sw::launch(q, sw::args(sw::overwrite(sw::elements(to)), sw::read(from)),
               [](auto at, float& v, auto u) {
                 const auto [i, j, k] = at + Reach;
                 v = -6 * u(i, j, k);
                 for (int d = 1; d <= Reach; ++d)
                   v += (u(i - d, j, k) + u(i + d, j, k) + u(i, j - d, k) + u(i, j + d, k) +
                         u(i, j, k - d) + u(i, j, k + d)) /
                        static_cast<float>(1 << d);
               });
  };
}

const registration added[] = {add_spanwise(near, "elements", {{"default", prepare<1>}}),
                              add_spanwise(far, "elements", {{"default", prepare<4>}})};

#endif

}  // namespace bench::everyday_stencils
