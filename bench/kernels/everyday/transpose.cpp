// A copy of a matrix into the other layout.
#include "bench/kernels/everyday/data.hpp"

namespace bench::everyday_transpose {

constexpr char wide[] = "Everyday_TRANSPOSE_F64", narrow[] = "Everyday_TRANSPOSE_F32";

#if BENCH_PROBLEM

template <class T>
std::vector<problem> problems(const sizing& asked) {
  const auto define = [](const char* label, index rows, index columns) {
    return problem{.size = rows * columns,
                   .shape = {rows, 0, columns},
                   .label = label,
                   .buffers = {input("from", rows * columns, small_numbers<T>(1)),
                               output("to", rows * columns, constant(T{}))},
                   .tolerance = 0};
  };
  const index side = square_side(asked.size);
  return {define("square", side, side), define("odd", side / 2 | 1, 2 * side + 3)};
}

const registration added[] = {add_kernel(wide, problems<double>, {.reps = 2, .size = 1 << 24}),
                              add_kernel(narrow, problems<float>, {.reps = 2, .size = 1 << 26})};

#elif BENCH_HOST || BENCH_CUDA

#if BENCH_CUDA
template <class T>
__global__ void transpose_tiles(index rows, index columns, const T* from, T* to) {
  __shared__ T tile[64][65];
  const index row = index{blockIdx.y} * 64, column = index{blockIdx.x} * 64;
  for (unsigned i = 0; i < 64; i += 8)
    if (row + threadIdx.y + i < rows && column + threadIdx.x < columns)
      tile[threadIdx.y + i][threadIdx.x] =
          from[(row + threadIdx.y + i) * columns + column + threadIdx.x];
  __syncthreads();
  for (unsigned i = 0; i < 64; i += 8)
    if (column + threadIdx.y + i < columns && row + threadIdx.x < rows)
      to[(column + threadIdx.y + i) * rows + row + threadIdx.x] =
          tile[threadIdx.x][threadIdx.y + i];
}
#endif

template <class Loops, class T>
rep baseline(pointer_workspace& data) {
  const index rows = data.definition().shape.m, columns = data.definition().shape.n;
  return [=, from = data.pointer<T>("from"), to = data.pointer<T>("to")] {
#if BENCH_CUDA
    const dim3 tiles(gpu::blocks_for(columns, 64), gpu::blocks_for(rows, 64));
    transpose_tiles<<<tiles, dim3(64, 8), 0, gpu::stream()>>>(rows, columns, from, to);
#else
    Loops::for_each(columns, rows,
                    [=](index j, index i) { to[j * rows + i] = from[i * columns + j]; });
#endif
  };
}

const registration added[] = {BENCH_ADD_BASELINES(wide, baseline, double),
                              BENCH_ADD_BASELINES(narrow, baseline, float)};

#elif BENCH_SPANWISE

template <class T>
rep prepare(array_workspace& data) {
  const index rows = data.definition().shape.m, columns = data.definition().shape.n;
  return [q = data.queue(), from = data.part<T>("from").reshaped(rows, columns),
          to = data.part<T>("to").reshaped(columns, rows)] { sw::copy(q, from.transposed(), to); };
}

const registration added[] = {add_spanwise(wide, "elements", {{"default", prepare<double>}}),
                              add_spanwise(narrow, "elements", {{"default", prepare<float>}})};

#endif

}  // namespace bench::everyday_transpose
