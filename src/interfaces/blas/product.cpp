// Separates a product's inputs from its output, and chooses its device.
#include "src/interfaces/blas/product.hpp"

#include <cstring>

#include "src/interfaces/blas/matrix_lines.hpp"
#include "src/interfaces/blas/settings.hpp"
#include "src/operations/blas/host/buffer.hpp"

namespace spanwise::detail::blas {
namespace {

/// The copies to a GPU and back pay off from this many multiply-adds for each element moved, which
/// a cube reaches at 768. An estimate, from 10 GB/s over the bus against 500 GFLOP/s on the host.
constexpr int min_gpu_intensity = 256;

bool repays_copies(const gemm_problem& problem) {
  __extension__ using wide = __int128;
  const std::int64_t m = problem.m, n = problem.n, k = problem.k;
  return k > min_gpu_intensity &&
         wide{m} * n * k >= min_gpu_intensity * (wide{m} * k + wide{k} * n + wide{m} * n);
}

bool is_plain(const blas_product& problem) {
  return problem.written == matrix_part::whole && problem.a_form.stored == matrix_part::whole &&
         problem.b_form.stored == matrix_part::whole;
}

// Not inlined, so that other calls do without its stack.
[[gnu::noinline]] void multiply_from_copy(blas_product problem,
                                          strided_matrix<const void> gemm_problem::* input,
                                          const matrix_lines& lines) {
  const auto line_bytes = static_cast<std::size_t>(lines.line_bytes);
  const buffer copy(static_cast<std::size_t>(lines.count) * line_bytes);
  for (std::int64_t i = 0; i < lines.count; ++i)
    std::memcpy(static_cast<std::byte*>(copy.data()) + i * lines.line_bytes, lines.line(i),
                line_bytes);
  const std::int64_t leading = lines.line_bytes / size_of(problem.input);
  problem.*input = {copy.data(), lines.are_rows ? leading : 1, lines.are_rows ? 1 : leading, 0};
  multiply(problem);
}

}  // namespace

void multiply(const blas_product& problem) {
  if (problem.k == 0) return multiply_on_cpu(problem);

  const matrix_lines a = lines_of_a(problem), b = lines_of_b(problem), c = lines_of_c(problem);
  if (may_overlap(a, c)) return multiply_from_copy(problem, &gemm_problem::a, a);
  if (may_overlap(b, c)) return multiply_from_copy(problem, &gemm_problem::b, b);

  const placement device = the_settings().device;
  const bool wants_gpu =
      device == placement::gpu || (device == placement::by_size && repays_copies(problem));
  if (!wants_gpu || !is_plain(problem) || !multiply_on_gpu(problem)) multiply_on_cpu(problem);
}

}  // namespace spanwise::detail::blas
