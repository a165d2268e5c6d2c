// Which instruction set native CPU kernels use.
#pragma once

#include <spanwise/detail/contract/instruction_set.hpp>
#include <spanwise/error.hpp>

#include "src/runtime/diagnostics/environment.hpp"

namespace spanwise::detail::cpu {

/// The one that SPANWISE_CPU_ISA names, or else the processor's best.
inline instruction_set choose_instruction_set() {
  const std::string_view wanted = setting("SPANWISE_CPU_ISA");
  auto best = instruction_set::generic;
  std::string supported;
  for (const instruction_set set : instruction_sets) {
    if (!is_supported(set)) continue;
    if (wanted == name_of(set)) return set;
    best = set;
    supported += join({supported.empty() ? "" : ", ", name_of(set)});
  }
  if (!wanted.empty())
    refuse(errc::invalid_argument, "SPANWISE_CPU_ISA is '", wanted, "', but this processor runs ",
           supported);
  return best;
}

}  // namespace spanwise::detail::cpu
