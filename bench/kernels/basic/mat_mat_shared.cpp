// A matrix product whose tiles are staged in shared memory.
#include "bench/kernels/sections.hpp"

namespace bench::basic_mat_mat_shared {

constexpr char name[] = "Basic_MAT_MAT_SHARED";
constexpr int tile = 16;

#if BENCH_PROBLEM

problem define(index size) {
  const index n = square_side(size);
  const double tiles = real(divide_rounding_up(n, tile));
  return {.size = n * n,
          .extent = n,
          .buffers = {input("x", n * n, constant(1.0)), input("y", n * n, constant(1.0)),
                      output("c", n * n, constant(0.0))},
          .flops = 8192 * tiles * tiles * tiles,
          .checksum_scale = per_size(1e-6, n * n),
          .tolerance = tolerance_for_sum_of(n),
          .reference = matrix_product(n, n, 1)};
}

const registration added = add_kernel(
    name, define,
    {.reps = 5,
     .checksums = {25.012397382255872995, 359.17234579009692783, 1136.6199452543779144}});

#elif BENCH_BASELINE

#if BENCH_GPU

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

inline void multiply(gpu::loops, index n, const double* x, const double* y, double* c) {
  const dim3 grid(gpu::blocks_for(n, tile), gpu::blocks_for(n, tile));
  mat_mat_kernel<<<grid, dim3(tile, tile), 0, gpu::stream()>>>(n, x, y, c);
}

#else

struct tiles {
  double x[tile][tile], y[tile][tile], c[tile][tile];
};

template <class Loops>
void multiply(Loops, index n, const double* x, const double* y, double* c) {
  const index steps = divide_rounding_up(n, tile);
  Loops::template run_teams<tiles, tile * tile>(steps * steps, [=](index team, tiles& shared) {
    const index top = team / steps * tile, left = team % steps * tile;
    Loops::phase(tile, tile, [&](int j, int i) { shared.c[i][j] = 0; });
    for (index first = 0; first < n; first += tile) {
      Loops::phase(tile, tile, [&](int j, int i) {
        shared.x[i][j] = top + i < n && first + j < n ? x[(top + i) * n + first + j] : 0;
        shared.y[i][j] = first + i < n && left + j < n ? y[(first + i) * n + left + j] : 0;
      });
      Loops::phase(tile, tile, [&](int j, int i) {
        double sum = shared.c[i][j];
        BENCH_UNROLL(16)
        for (int k = 0; k < tile; ++k) sum += shared.x[i][k] * shared.y[k][j];
        shared.c[i][j] = sum;
      });
    }
    Loops::phase(tile, tile, [&](int j, int i) {
      if (top + i < n && left + j < n) c[(top + i) * n + left + j] = shared.c[i][j];
    });
  });
}

#endif

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double *x = data.pointer("x"), *y = data.pointer("y");
  double* c = data.pointer("c");
  return [=, n = data.extent()] { multiply(Loops{}, n, x, y, c); };
}

const registration added = BENCH_ADD_BASELINES(name, baseline);

#elif BENCH_SPANWISE

rep prepare(array_workspace& data) {
  const index n = data.extent();
  const auto xs = data.part("x").reshaped(n, n), ys = data.part("y").reshaped(n, n);
  const auto cs = data.part("c").reshaped(n, n);

  const auto body = [n](auto& team, auto tile_at, auto c, auto x, auto y, auto x_tile, auto y_tile,
                        auto sums) {
    const index top = tile_at[0] * tile, left = tile_at[1] * tile;
    for (index first = 0; first < n; first += tile) {
      team.phase(sw::args(sw::overwrite(sw::elements(x_tile)), sw::overwrite(sw::elements(y_tile)),
                          sw::read(x), sw::read(y)),
                 [=](auto at, double& staged_x, double& staged_y, auto all_x, auto all_y) {
                   const auto [i, j] = at;
                   staged_x = top + i < n && first + j < n ? all_x(top + i, first + j) : 0;
                   staged_y = first + i < n && left + j < n ? all_y(first + i, left + j) : 0;
                 });
      team.phase(sw::args(sw::update(sums), sw::read(x_tile), sw::read(y_tile)),
                 [](auto at, double& sum, auto a, auto b) {
                   const auto [i, j] = at;
                   for (index k = 0; k < tile; ++k) sum += a(i, k) * b(k, j);
                 });
    }
    team.phase(sw::args(sw::overwrite(sw::elements(c)), sw::read(sums)),
               [](auto, double& out, double sum) { out = sum; });
  };

  return [=, q = data.queue()] {
    sw::launch_teams(q, sw::threads<tile, tile>,
                     sw::args(sw::overwrite(sw::tiles(cs, {tile, tile})), sw::read(xs),
                              sw::read(ys), sw::scratch<double, tile, tile>(),
                              sw::scratch<double, tile, tile>(), sw::per_thread<double>()),
                     body);
  };
}

const registration added = add_spanwise(
    name, "overwrite update read tiles elements teams scratch per_thread", {{"default", prepare}});

#endif

}  // namespace bench::basic_mat_mat_shared
