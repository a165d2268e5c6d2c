// Scatter-add to targets that the body computes. For targets known in advance see scatter_plan.hpp.
#pragma once

#include <spanwise/detail/collectives/adder_arguments.hpp>
#include <spanwise/launch.hpp>

namespace spanwise {

/// Asks for floating-point atomics: free of races, but the last bits vary from run to run.
enum unordered_tag { unordered };

/// Asks that each addend be rounded to a multiple of 2^-`fraction_bits` and added as an integer,
/// so that the order does not matter. Addends and sums must stay below 2^(63 - `fraction_bits`).
struct fixed_point {
  int fraction_bits;  ///< From -900 to 900.
};

/// For integers, whose sum has no order. The body gets an `adder`.
template <class Memory>
auto add_into(Memory&& memory) {
  using part = decltype(as_part(memory));
  static_assert(std::is_integral_v<typename part::value_type>,
                "spanwise: a floating-point add_into must say how it is ordered; pass a "
                "scatter_plan, fixed_point{bits} or unordered");
  return detail::atomic_argument<part>{{{}, as_part(std::forward<Memory>(memory))}};
}

/// For floating point, when speed matters more than repeatable bits.
template <class Memory>
auto add_into(Memory&& memory, unordered_tag) {
  return detail::atomic_argument<decltype(as_part(memory))>{
      {{}, as_part(std::forward<Memory>(memory))}};
}

/// For floating point, with the same bits in any order. Each element gets its sum in one addition,
/// after the kernel. The next wait throws if an addend or a sum does not fit, or if the
/// addends are all so small that rounding spoils them.
template <class Memory>
auto add_into(Memory&& memory, fixed_point format) {
  using part = decltype(as_part(memory));
  static_assert(std::is_floating_point_v<typename part::value_type>,
                "spanwise: fixed_point is for floating-point targets; integers need no option");
  if (format.fraction_bits < -900 || format.fraction_bits > 900)
    detail::refuse(errc::invalid_argument, "add_into: fraction_bits is ", format.fraction_bits,
                   "; it must be between -900 and 900");
  return detail::fixed_point_argument<part>{{{}, as_part(std::forward<Memory>(memory))},
                                            format.fraction_bits};
}

}  // namespace spanwise
