// You can vouch for a type that the check for pointers would refuse.
#pragma once

namespace spanwise {

/// Specialise this as true for a type through which no body reaches memory, although the compiler
/// cannot show that: one with a union or bit-fields, or with a pointer that only the host follows.
/// It can then be an element, or be passed through `value`.
template <class T>
inline constexpr bool is_pointer_free = false;

}  // namespace spanwise
