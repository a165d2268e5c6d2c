// The element types of the ternary component. Plain data, so that nvcc and hipcc can include it.
#pragma once

namespace spanwise::ternary::detail {

/// The floating-point types have the numbers of the C interface's `spanwise_type`.
enum class scalar { f32 = 1, bf16, f16, i8, u8, i32 };

constexpr int size_of(scalar type) {
  if (type == scalar::f32 || type == scalar::i32) return 4;
  return type == scalar::bf16 || type == scalar::f16 ? 2 : 1;
}

}  // namespace spanwise::ternary::detail
