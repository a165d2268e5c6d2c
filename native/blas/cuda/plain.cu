// Kernels with one thread for each element of C.
#include "native/blas/cuda/epilogue.cuh"
#include "native/blas/cuda/steps.hpp"

namespace spanwise::detail::cuda {
namespace {

constexpr int block_threads = 128;

launch_shape thread_per_element(const gemm_task& task) {
  const std::int64_t elements = task.a.extent * task.b.extent * task.batches;
  return {std::min(divide_up(elements, block_threads), max_blocks), block_threads};
}

/// Sets each element of C from `total_of(batch, row, column)`.
template <class Sum, class Total>
__device__ void write_elements(const gemm_task& task, Total total_of) {
  const std::int64_t m = task.a.extent, n = task.b.extent;
  const output& c = task.c;
  wait_for_earlier_kernels();
  for (std::int64_t index = std::int64_t{blockIdx.x} * block_threads + threadIdx.x;
       index < m * n * task.batches; index += std::int64_t{gridDim.x} * block_threads) {
    const std::int64_t column = index % n, row = index / n % m, batch = index / n / m;
    vector<Sum, 1> total[1] = {{total_of(batch, row, column)}};
    with_output_type<Sum>(c.type, [&]<class Out>(Out) {
      Out* const to = static_cast<Out*>(c.data) + batch * c.batch_stride + row * c.row_stride +
                      column * c.column_stride;
      finish<1>(c, to, row, column, 1, total);
    });
  }
}

/// Grid: a thread for each element of C, looping if there are more.
/// Memory: straight from global memory, at any strides.
/// Precision: the exact tier's fma chains, in f64 or f32.
template <class Input>
__global__ void plain_gemm(const __grid_constant__ gemm_task task) {
  using sum = arithmetic_t<Input>;
  write_elements<sum>(task, [&](std::int64_t batch, std::int64_t row, std::int64_t column) {
    const auto line = [&](const operand& x, std::int64_t outer) {
      return static_cast<const Input*>(x.data) + batch * x.batch_stride + outer * x.outer_stride;
    };
    const Input *a = line(task.a, row), *b = line(task.b, column);
    sum total = 0;
    for (std::int64_t left = task.k; left > 0; left -= task.segment_length) {
      const int length = static_cast<int>(std::min(left, task.segment_length));
      sum s = 0;
#pragma unroll 8
      for (int l = 0; l < length; ++l, a += task.a.k_stride, b += task.b.k_stride)
        s = fma(widen(*a), widen(*b), s);
      total += s;
    }
    return total;
  });
}

/// Grid: a thread for each element of C, looping if there are more.
/// Memory: coalesced reads of each segment's dense partial sums.
/// Precision: adds them in ascending order, in f64 or f32, as one chain would.
template <class Sum>
__global__ void add_partials(const __grid_constant__ gemm_task task,
                             const __grid_constant__ output partials) {
  wait_for_earlier_kernels();
  admit_next_kernel();  // This kernel is too short to unbalance the next.
  write_elements<Sum>(task, [&](std::int64_t batch, std::int64_t row, std::int64_t column) {
    const Sum* first = static_cast<const Sum*>(partials.data) + batch * partials.batch_stride +
                       row * partials.row_stride + column;
    Sum total = 0;
#pragma unroll 16
    for (std::int64_t split = 0; split < task.splits; ++split)
      total += first[split * partials.split_stride];
    return total;
  });
}

/// Unlike a memset, this lets the next kernel start early.
__global__ void clear_flags(unsigned* flags, std::int64_t count) {
  wait_for_earlier_kernels();
  admit_next_kernel();
  if (const std::int64_t i = blockIdx.x * block_threads + threadIdx.x; i < count) flags[i] = 0;
}

template <class Input>
launch_error launch_plain(const gemm_task& task, const launch_site& site) {
  return launch(plain_gemm<Input>, thread_per_element(task), site, task);
}

template <class Input>
gemm_kernel plain_kernel(const kernel_cost& cost) {
  return {.name = kernel_name(element_type_of<Input>, "plain", 1, 1, 1),
          .input = element_type_of<Input>,
          .tensor_tier = false,
          .hopper_only = false,
          .loads = loading::none,
          .tile_m = 1,
          .tile_n = 1,
          .k_step = 1,
          .blocks_per_tile = 1,
          .resident_blocks = 2048,  // Its tiles are threads.
          .shared_bytes = 0,
          .cost = cost,
          .launch = launch_plain<Input>};
}

}  // namespace

std::vector<gemm_kernel> plain_kernels() {
  // Fitted on an H200.
  // clang-format off
  return {
      plain_kernel<double>({.start = 1460, .step_alone = 69.1, .step_shared = 0.0797,
          .tile_alone = 1, .tile_shared = 0.854}),
      plain_kernel<float>({.start = 1730, .step_alone = 18, .step_shared = 0.0508,
          .tile_alone = 1, .tile_shared = 0.827}),
      plain_kernel<bf16_bits>({.start = 1450, .step_alone = 19.3, .step_shared = 0.0504,
          .tile_alone = 698, .tile_shared = 0.942}),
      plain_kernel<f16_bits>({.start = 1450, .step_alone = 19.3, .step_shared = 0.0504,
          .tile_alone = 698, .tile_shared = 0.942}),
  };
  // clang-format on
}

launch_error launch_clear_flags(void* flags, std::int64_t count, const launch_site& site) {
  return launch(clear_flags, {divide_up(count, block_threads), block_threads}, site,
                static_cast<unsigned*>(flags), count);
}

launch_error launch_add_partials(const gemm_task& task, const output& partials,
                                 const launch_site& site) {
  const auto kernel = gemm_elements::visit(
      task.input, []<class Input>(Input) { return &add_partials<arithmetic_t<Input>>; });
  return launch(kernel, thread_per_element(task), site, task, partials);
}

}  // namespace spanwise::detail::cuda
