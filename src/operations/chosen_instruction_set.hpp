// Which instruction set native CPU kernels use.
#pragma once

#include <spanwise/detail/contract/instruction_set.hpp>
#include <spanwise/error.hpp>

#include "src/runtime/diagnostics/environment.hpp"

namespace spanwise::detail::cpu {

/// The one that SPANWISE_CPU_ISA names, or else the processor's best.
inline instruction_set choose_instruction_set() {
  const std::string_view wanted = setting("SPANWISE_CPU_ISA");
  if (const std::optional<instruction_set> set = supported_instruction_set(wanted)) return *set;
  refuse(errc::invalid_argument, objection_to_instruction_set(wanted));
}

}  // namespace spanwise::detail::cpu
