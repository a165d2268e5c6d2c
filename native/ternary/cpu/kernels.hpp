// The linear layer's SIMD kernels, one set for each instruction set.
#pragma once

#include <spanwise/detail/contract/instruction_set.hpp>
#include <spanwise/detail/contract/ternary_problem.hpp>

#ifdef __aarch64__
#include <sys/auxv.h>
#endif

namespace spanwise::ternary::detail::cpu {

/// Every token's padded levels, its scale, and the sum of its levels.
struct token_levels {
  std::int8_t* levels;
  float* scales;
  std::int32_t* sums;
};

/// A unit of work is one panel, which stays in L1, for this many tokens, which stay in L2.
inline constexpr std::int64_t unit_tokens = 48;

constexpr std::int64_t units_of(const linear_problem& problem) {
  return divide_up(problem.m, unit_tokens) * divide_up(problem.n, panel_rows);
}

struct kernel_set {
  const char* name;
  void (*make_levels)(const linear_problem& problem, std::int64_t token, const token_levels& to);
  void (*multiply)(const linear_problem& problem, const token_levels& tokens, std::int64_t unit);
};

// Each is defined only for its architecture.
extern const kernel_set generic_kernels, avx2_kernels, avx512_kernels, neon_kernels;

/// The best that `set` allows. AVX-512 and NEON need their byte dot products as well.
inline const kernel_set& kernels_for([[maybe_unused]] spanwise::detail::cpu::instruction_set set) {
  using enum spanwise::detail::cpu::instruction_set;
#if defined(__x86_64__)
  if (set == avx512 && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
    return avx512_kernels;
  if (set == avx512 || set == avx2) return avx2_kernels;
#elif defined(__aarch64__)
  if (set == neon && (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) return neon_kernels;
#endif
  return generic_kernels;
}

}  // namespace spanwise::ternary::detail::cpu
