// A product on the GPU, which has no floating-point flags. An overflow or an invalid operation
// leaves a value in C that is not finite, and the CPU then finds out which it was.
#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "src/interfaces/blas/gpu.hpp"
#include "src/interfaces/blas/matrix_lines.hpp"
#include "src/interfaces/blas/product.hpp"
#include "src/operations/blas/host/buffer.hpp"
#include "src/operations/blas/host/platform.hpp"

namespace spanwise::detail::blas {
namespace {

/// An estimate of what repays waking a thread.
constexpr std::int64_t min_scanned_bytes_per_thread = 256 << 10;

/// Whether every magnitude is below `limit`. It compares bits, which raises no flag.
template <class Real>
bool is_below(const matrix_lines& lines, Real limit) {
  using word = std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>;
  constexpr word sign = word{1} << (8 * sizeof(word) - 1);
  const word headroom = sign - std::bit_cast<word>(limit);
  std::atomic<word> all_carries = 0;
  const thread_team team(
      static_cast<int>(lines.count * lines.line_bytes / min_scanned_bytes_per_thread));
  team.share(lines.count, [&](std::int64_t first, std::int64_t end) {
    word carries = 0;
    for (std::int64_t i = first; i < end; ++i) {
      for (std::int64_t at = 0; at < lines.line_bytes; at += sizeof(word)) {
        word bits;
        std::memcpy(&bits, lines.line(i) + at, sizeof bits);
        carries |= (bits & ~sign) + headroom;
      }
    }
    all_carries |= carries;
  });
  return (all_carries & sign) == 0;
}

/// Whether beta C is below half the last place of the largest number. Adding it then raises neither
/// flag, so C's old values will not be needed.
template <class Real>
bool can_lose_old_values(const blas_product& problem) {
  using limits = std::numeric_limits<Real>;
  if (!std::isfinite(problem.beta) || !std::isfinite(problem.beta_imaginary)) return false;
  const double beta = std::max(std::abs(problem.beta), std::abs(problem.beta_imaginary));
  if (beta == 0) return true;
  const int exponent = limits::max_exponent - limits::digits - 2 - std::max(std::ilogb(beta), 0);
  return is_below(lines_of_c(problem), std::ldexp(Real{1}, exponent));
}

void raise_flags_of_product(blas_product problem) {
  const buffer unused(static_cast<std::size_t>(problem.m * problem.n * size_of(problem.output)));
  problem.beta = problem.beta_imaginary = 0;
  problem.c = {unused.data(), problem.n, 1, 0};
  multiply_on_cpu(problem);
}

template <class Real>
bool multiply_as(const char* routine, const blas_product& problem) {
  const auto type = static_cast<spanwise_type>(problem.input);
  const matrix_lines c_lines = lines_of_c(problem);
  // Fortran 77 programs carve reals out of arrays of integers, and libspanwise would refuse those.
  if ((lines_of_a(problem).address() | lines_of_b(problem).address() | c_lines.address()) %
          sizeof(Real) !=
      0)
    return false;
  if (!has_gpu(routine) || !can_lose_old_values<Real>(problem)) return false;

  const auto described = [&](const auto& matrix, std::int64_t rows, std::int64_t columns) {
    return spanwise_matrix{
        matrix.data,         type, SPANWISE_HOST, 1, rows, columns, 0, matrix.row_stride,
        matrix.column_stride};
  };
  const spanwise_matrix a = described(problem.a, problem.m, problem.k),
                        b = described(problem.b, problem.k, problem.n),
                        c = described(problem.c, problem.m, problem.n);
  if (!run_on_gpu(routine, [&](const gpu_service& service, const spanwise_queue* queue) {
        return service.gemm(queue, {problem.alpha, problem.alpha_imaginary}, &a,
                            problem.a_form.is_conjugated, &b, problem.b_form.is_conjugated,
                            {problem.beta, problem.beta_imaginary}, &c, nullptr);
      }))
    return false;
  if (!is_below(c_lines, std::numeric_limits<Real>::infinity())) raise_flags_of_product(problem);
  return true;
}

}  // namespace

bool multiply_on_gpu(const blas_product& problem) {
  const bool is_real = !complex_elements::contains(problem.input);
  return arithmetic_type_of(problem.input) == element_type::f64
             ? multiply_as<double>(is_real ? "dgemm" : "zgemm", problem)
             : multiply_as<float>(is_real ? "sgemm" : "cgemm", problem);
}

}  // namespace spanwise::detail::blas
