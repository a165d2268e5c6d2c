// Evaluates polynomials. The order of these operations decides the functions' bits.
#pragma once

#include <spanwise/detail/math/real_tools.hpp>

namespace spanwise::detail::math {

/// By Horner's rule, with the constant term first.
template <class T, class... Higher>
SPANWISE_DETAIL_MATH T polynomial([[maybe_unused]] T x, T lowest, Higher... higher) {
  if constexpr (sizeof...(Higher) == 0) {
    return lowest;
  } else {
    return fma(polynomial(x, higher...), x, lowest);
  }
}

template <class T, class... Higher>
SPANWISE_DETAIL_MATH T in_fours(T x, T fourth_power, T a, T b, T c, T d, Higher... higher) {
  if constexpr (sizeof...(Higher) < 4) {
    return polynomial(x, a, b, c, d, higher...);
  } else {
    return fma(in_fours(x, fourth_power, higher...), fourth_power, polynomial(x, a, b, c, d));
  }
}

template <class T, class... Higher>
SPANWISE_DETAIL_MATH T in_groups(T x, T lowest, T linear, Higher... higher) {
  return polynomial(x, lowest, linear, in_fours(x, x * x * (x * x), higher...));
}

#ifdef __NVPTX__

/// NVIDIA takes two instructions for a long literal, and at most one to read constant memory.
template <auto Value>
SPANWISE_DETAIL_MATH decltype(Value) stored() {
  if constexpr (sizeof Value == 8 && static_cast<std::uint32_t>(bits_of(Value)) != 0) {
    using constant_double = const double [[clang::address_space(4)]];
    static constant_double constant = Value;
    // Only ptxas sees that this is 0. LLVM would turn a plain load back into the literal.
    const unsigned zero = __nvvm_mul24_ui(0, 0);
    // Sound: the address is that of `constant`.
    return *reinterpret_cast<constant_double*>(reinterpret_cast<std::uintptr_t>(&constant) + zero);
  } else {
    return Value;
  }
}
#define SPANWISE_DETAIL_STORED(Value) stored<Value>()

#else
#define SPANWISE_DETAIL_STORED(Value) Value
#endif

template <auto... Coefficient, class T>
SPANWISE_DETAIL_MATH T horner(T x) {
  return polynomial(x, SPANWISE_DETAIL_STORED(Coefficient)...);
}

/// A long one is summed in groups of four terms, which a CPU works on side by side.
template <auto... Coefficient, class T>
SPANWISE_DETAIL_MATH T grouped_horner(T x) {
  if constexpr (sizeof...(Coefficient) < 14) {
    return polynomial(x, SPANWISE_DETAIL_STORED(Coefficient)...);
  } else {
    return in_groups(x, SPANWISE_DETAIL_STORED(Coefficient)...);
  }
}

#undef SPANWISE_DETAIL_STORED

}  // namespace spanwise::detail::math
