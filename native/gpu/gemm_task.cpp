#include "native/gpu/gemm_task.hpp"

#include <utility>

namespace spanwise::detail::native_gpu {
namespace {

/// The tensor tier's segments depend on k alone. A second segment costs its fastest kernels a few
/// percent, so the common sizes get one chain.
std::int64_t tensor_segment_length(std::int64_t k) {
  constexpr std::int64_t longest_chain = 8192;
  return k <= 4 * longest_chain ? longest_chain : gemm_segment_length;
}

/// A stride that is never multiplied by anything but 0 must not spoil an alignment.
std::int64_t stride_in_use(std::int64_t stride, std::int64_t extent) {
  return extent > 1 ? stride : 0;
}

bool lines_are_aligned(const void* data, std::int64_t line_stride, std::int64_t batch_stride,
                       element_type type, int bytes = vector_bytes) {
  const std::int64_t width = bytes / size_of(type);
  // Sound: only the address's low bits are used.
  return reinterpret_cast<std::uintptr_t>(data) % bytes == 0 &&
         ((line_stride | batch_stride) & (width - 1)) == 0;
}

/// `x` is extent by k.
operand make_operand(const strided_matrix<const void>& x, std::int64_t extent,
                     const gemm_problem& problem) {
  operand result{};
  result.data = x.data;
  result.extent = extent;
  result.outer_stride = stride_in_use(x.row_stride, extent);
  result.k_stride = stride_in_use(x.column_stride, problem.k);
  result.batch_stride = stride_in_use(x.batch_stride, problem.batches);
  const std::int64_t span = (extent - 1) * result.outer_stride + (problem.k - 1) * result.k_stride +
                            (problem.batches - 1) * result.batch_stride + 1;
  result.whole_vectors_end = span - span % (vector_bytes / size_of(problem.input));
  result.k_major = extent == 1 || (problem.k > 1 && x.column_stride <= x.row_stride);
  const std::int64_t step = result.k_major ? result.k_stride : result.outer_stride;
  result.aligned = step == 1 && lines_start_at_multiples(result, problem.input, vector_bytes);
  return result;
}

output make_output(const gemm_problem& problem, bool transposes) {
  output c{};
  c.data = problem.c.data;
  c.row_stride = stride_in_use(problem.c.row_stride, problem.m);
  c.column_stride = stride_in_use(problem.c.column_stride, problem.n);
  if (transposes) std::swap(c.row_stride, c.column_stride);
  c.batch_stride = stride_in_use(problem.c.batch_stride, problem.batches);
  c.type = problem.output;
  c.aligned =
      c.column_stride == 1 && lines_are_aligned(c.data, c.row_stride, c.batch_stride, c.type);
  c.bias_per_row = transposes;
  c.bias = problem.bias;
  c.alpha = problem.k == 0 ? 1 : problem.alpha;  // An empty product is +0 whatever alpha is.
  c.beta = problem.beta;
  return c;
}

}  // namespace

operand packed_at(const void* data, operand x, std::int64_t pitch, const gemm_task& task) {
  const std::int64_t elements = pitch * line_count(x, task);
  x.data = data;
  x.outer_stride = x.k_major ? pitch : 1;
  x.k_stride = x.k_major ? 1 : pitch;
  if (x.batch_stride != 0) x.batch_stride = elements;
  x.whole_vectors_end = elements * matrix_count(x, task.batches);
  x.aligned = true;
  return x;
}

output segment_sums_at(void* data, std::int64_t pitch, const gemm_task& task) {
  output sums{};
  sums.data = data;
  sums.type = arithmetic_type_of(task.input);
  sums.column_stride = 1;
  sums.row_stride = pitch;
  sums.split_stride = task.a.extent * pitch;
  sums.batch_stride = task.splits * sums.split_stride;
  sums.aligned = pitch * size_of(sums.type) % vector_bytes == 0;
  sums.alpha = 1;
  return sums;
}

output joined_output(const blas_product& whole, bool transposes) {
  output c = make_output(whole, transposes);
  c.aligned = false;  // So that the sums pass through shared memory, where their squares meet.
  c.joins_parts = true;
  c.conjugates_a = (transposes ? whole.b_form : whole.a_form).is_conjugated;
  c.conjugates_b = (transposes ? whole.a_form : whole.b_form).is_conjugated;
  c.alpha_imaginary = whole.alpha_imaginary;
  c.beta_imaginary = whole.beta_imaginary;
  return c;
}

bool lines_start_at_multiples(const operand& x, element_type type, int bytes) {
  return lines_are_aligned(x.data, x.k_major ? x.outer_stride : x.k_stride, x.batch_stride, type,
                           bytes);
}

gemm_task make_task(const gemm_problem& problem, bool tensor_tier, bool transposes) {
  gemm_task task{};
  task.a = make_operand(problem.a, problem.m, problem);
  task.b = make_operand(transposed(problem.b), problem.n, problem);
  if (transposes) std::swap(task.a, task.b);
  task.c = make_output(problem, transposes);
  task.k = problem.k;
  task.batches = problem.batches;
  task.segment_length = tensor_tier ? tensor_segment_length(problem.k) : gemm_segment_length;
  task.splits = 1;
  task.input = problem.input;
  return task;
}

}  // namespace spanwise::detail::native_gpu
