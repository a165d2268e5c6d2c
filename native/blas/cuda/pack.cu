// Copies operands of any strides into aligned ones, transposing and widening them if asked.
#include "native/blas/cuda/conversions.cuh"
#include "native/blas/cuda/steps.hpp"

namespace spanwise::detail::cuda {
namespace {

constexpr int side = 64, block_threads = 256;
constexpr int line_step = block_threads / side;

/// An operand's lines that cross one tile, from the point of view of one thread.
template <class T>
struct tile_lines {
  __device__ tile_lines(const operand& x, std::int64_t depth, std::int64_t batch,
                        std::int64_t outer, std::int64_t k) {
    const int line = this_thread() / side, position = this_thread() % side;
    outer += x.k_major ? line : position;
    k += x.k_major ? position : line;
    first = static_cast<T*>(const_cast<void*>(x.data)) + batch * x.batch_stride +
            outer * x.outer_stride + k * x.k_stride;
    step = line_step * (x.k_major ? x.outer_stride : x.k_stride);
    const std::int64_t left = x.k_major ? x.extent - outer : depth - k;
    lines =
        outer < x.extent && k < depth ? static_cast<int>(std::min<std::int64_t>(left, +side)) : 0;
  }

  T* first;
  std::int64_t step;
  int lines;
};

template <class From, class To>
__device__ void pack_tile(const pack_job& job, std::int64_t depth, std::int64_t index) {
  const std::int64_t tiles_k = divide_up(depth, side), tiles_outer = divide_up(job.to.extent, side);
  const std::int64_t along = job.to.k_major ? tiles_k : tiles_outer;
  const std::int64_t across = job.to.k_major ? tiles_outer : tiles_k;
  const std::int64_t position = index % along * side, line = index / along % across * side;
  const std::int64_t batch = index / along / across;
  const std::int64_t outer = job.to.k_major ? line : position, k = job.to.k_major ? position : line;

  constexpr int count = side / line_step;
  To values[count]{};
  const tile_lines<const From> from(job.from, depth, batch, outer, k);
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const From value = i * line_step < from.lines ? from.first[i * from.step] : From{};
    if constexpr (std::is_same_v<From, To>) {
      values[i] = value;
    } else {
      values[i] = widen(value);
    }
  }
  if (job.from.k_major != job.to.k_major) {
    __shared__ To tile[side][side + 1];
    const int row = this_thread() / side, column = this_thread() % side;
#pragma unroll
    for (int i = 0; i < count; ++i) tile[row + i * line_step][column] = values[i];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < count; ++i) values[i] = tile[column][row + i * line_step];
    __syncthreads();
  }
  const tile_lines<To> to(job.to, depth, batch, outer, k);
#pragma unroll
  for (int i = 0; i < count; ++i)
    if (i * line_step < to.lines) to.first[i * to.step] = values[i];
}

struct pack_work {
  pack_job jobs[2];
  std::int64_t tiles[2], depth;
};

/// Grid: a block for each 64 x 64 tile of either operand, looping if there are more.
/// Memory: coalesced on both sides; a transpose passes through padded shared memory.
/// Precision: exact. It copies, or widens 16 bits to f32.
template <class From, class To>
__global__ void __launch_bounds__(block_threads) pack(const __grid_constant__ pack_work work) {
  wait_for_earlier_kernels();
  for (std::int64_t index = blockIdx.x; index < work.tiles[0] + work.tiles[1]; index += gridDim.x) {
    const bool second = index >= work.tiles[0];
    pack_tile<From, To>(work.jobs[second], work.depth, second ? index - work.tiles[0] : index);
  }
}

auto pack_kernel(element_type from, element_type to) {
  return gemm_elements::visit(from, [widens = from != to]<class From>(From) {
    // A copy moves only bits, so the two 16-bit types share one.
    using copied = std::conditional_t<std::is_same_v<From, bf16>, f16_bits, held_t<From>>;
    return widens ? pack<held_t<From>, arithmetic_t<From>> : pack<copied, copied>;
  });
}

}  // namespace

launch_error launch_pack(const gemm_steps& steps, const launch_site& site) {
  pack_work work{{steps.packs[0], steps.packs[1]}, {}, steps.whole.k};
  for (int i = 0; i < steps.pack_count; ++i)
    work.tiles[i] = matrix_count(work.jobs[i].from, steps.whole.batches) *
                    divide_up(work.jobs[i].from.extent, side) * divide_up(work.depth, side);
  return launch(pack_kernel(steps.whole.input, steps.product.input),
                {std::min(work.tiles[0] + work.tiles[1], max_blocks), block_threads}, site, work);
}

}  // namespace spanwise::detail::cuda
