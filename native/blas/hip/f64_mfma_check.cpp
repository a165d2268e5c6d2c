#include "native/blas/hip/f64_mfma_check.hpp"

#include <bit>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

namespace spanwise::detail::hip {
namespace {

constexpr std::int64_t probe_side = 64, probe_depth = 24;

/// Rows of A take turns to be alike in size, which shows the order of the sums; far apart, which
/// shows a shared exponent; subnormal; and on the brink of overflow.
double probing_value(std::int64_t row, std::mt19937_64& random) {
  const int exponents[] = {0, static_cast<int>(random() % 120) - 60, -1030, 1023};
  return std::ldexp(static_cast<double>(static_cast<std::int64_t>(random())),
                    exponents[row % 4] - 63);
}

}  // namespace

std::string f64_mfma_objection(const device_round_trip& on_device, const launch_site& site) {
  constexpr std::int64_t b_at = probe_side * probe_depth, c_at = 2 * b_at;
  std::vector<double> memory(c_at + probe_side * probe_side);
  double* const values = memory.data();
  std::mt19937_64 random(1);
  for (std::int64_t i = 0; i < c_at; ++i)
    values[i] = probing_value(i < b_at ? i / probe_depth : 0, random);

  launch_error failure = nullptr;
  on_device(memory, [&](double* copy) {
    const gemm_problem problem{.m = probe_side,
                               .n = probe_side,
                               .k = probe_depth,
                               .batches = 1,
                               .input = element_type::f64,
                               .output = element_type::f64,
                               .tensor_tier = false,
                               .alpha = 1,
                               .beta = 0,
                               .a = {copy, probe_depth, 1, 0},
                               .b = {copy + b_at, probe_side, 1, 0},
                               .c = {copy + c_at, probe_side, 1, 0},
                               .bias = nullptr};
    failure = run_gemm(plan_gemm(problem, site.gpu, true), problem, nullptr, site);
  });
  if (failure != nullptr) return failure;

  for (std::int64_t i = 0; i < probe_side * probe_side; ++i) {
    double chain = 0;
    for (std::int64_t l = 0; l < probe_depth; ++l)
      chain = std::fma(values[i / probe_side * probe_depth + l],
                       values[b_at + l * probe_side + i % probe_side], chain);
    const double expected = 0 + chain, got = values[c_at + i];
    if (std::bit_cast<std::uint64_t>(got) == std::bit_cast<std::uint64_t>(expected)) continue;
    char text[128];
    std::snprintf(text, sizeof text, "it gave %a where a chain of fma gives %a", got, expected);
    return text;
  }
  return {};
}

}  // namespace spanwise::detail::hip
