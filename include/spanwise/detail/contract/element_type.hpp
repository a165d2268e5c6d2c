// The element types of compiled routines. Plain data, so that nvcc and hipcc can include it.
#pragma once

namespace spanwise::detail {

enum class element_type { f64, f32, bf16, f16 };

constexpr const char* name_of(element_type type) {
  constexpr const char* names[] = {"f64", "f32", "bf16", "f16"};
  return names[static_cast<int>(type)];
}

}  // namespace spanwise::detail
