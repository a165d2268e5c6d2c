// The SIMD instruction sets that native CPU kernels are written for.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace spanwise::detail::cpu {

/// `generic` is whatever the compiler targets by default, and runs everywhere.
enum class instruction_set { generic, neon, avx2, avx512 };

/// Slowest first.
inline constexpr std::array instruction_sets{instruction_set::generic, instruction_set::neon,
                                             instruction_set::avx2, instruction_set::avx512};

constexpr const char* name_of(instruction_set set) {
  return std::array{"generic", "neon", "avx2", "avx512"}[static_cast<std::size_t>(set)];
}

/// Whether this processor and its operating system can run `set`.
inline bool is_supported(instruction_set set) {
#if defined(__x86_64__)
  __builtin_cpu_init();  // We may be called from another library's static constructor.
  // Every processor with AVX2 and FMA also has F16C.
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  if (set == instruction_set::avx2) return has_avx2;
  if (set == instruction_set::avx512) return has_avx2 && __builtin_cpu_supports("avx512f");
#elif defined(__aarch64__)
  if (set == instruction_set::neon) return true;
#endif
  return set == instruction_set::generic;
}

/// The one with this name, or for an empty name the best. Nothing if this processor lacks it.
inline std::optional<instruction_set> supported_instruction_set(std::string_view name) {
  std::optional<instruction_set> found;
  for (const instruction_set set : instruction_sets)
    if (is_supported(set) && (name.empty() || name == name_of(set))) found = set;
  return found;
}

/// The message for a value of SPANWISE_CPU_ISA that this processor lacks.
inline std::string objection_to_instruction_set(std::string_view name) {
  std::string supported;
  for (const instruction_set set : instruction_sets)
    if (is_supported(set)) supported.append(supported.empty() ? "" : ", ").append(name_of(set));
  return "SPANWISE_CPU_ISA is '" + std::string(name) + "', but this processor runs " + supported;
}

}  // namespace spanwise::detail::cpu
