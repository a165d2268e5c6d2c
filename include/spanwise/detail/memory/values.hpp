// Telling values from things that refer to memory.
#pragma once

#include <array>
#include <type_traits>

namespace spanwise {

/// Specialise this as true for a type that holds no address but that the compiler cannot see
/// through, such as one with a union or bit-fields, so that `value` accepts it.
template <class T>
inline constexpr bool is_pointer_free = false;

namespace detail {

// A constant-evaluated bit_cast fails for exactly the types that hold a pointer, a reference or a
// union, and so for every closure that could reach memory of its own accord.
template <class T>
constexpr bool can_be_made_from_bytes() {
  if constexpr (!std::is_empty_v<T>)
    (void)__builtin_bit_cast(T, std::array<unsigned char, sizeof(T)>{});
  return true;
}

template <class T>
concept holds_only_values = std::is_trivially_copyable_v<T> &&
                            requires { typename std::bool_constant<can_be_made_from_bytes<T>()>; };

// std::complex and std::optional, recognised without including them.
template <class T>
concept wraps_only_values =
    holds_only_values<typename T::value_type> &&
    ((requires(const T& number) { number.imag(); } &&
      sizeof(T) == 2 * sizeof(typename T::value_type)) ||
     (requires(const T& maybe) { maybe.has_value(); } &&
      sizeof(T) <= sizeof(typename T::value_type) + alignof(typename T::value_type) &&
      alignof(T) == alignof(typename T::value_type)));

template <class T>
concept plain_value = std::is_trivially_copyable_v<T> &&
                      (is_pointer_free<T> || wraps_only_values<T> || holds_only_values<T>);

}  // namespace detail
}  // namespace spanwise
