// Some reductions return a value together with its place.
#pragma once

#include <spanwise/point.hpp>

namespace spanwise {

/// This is the result of `argmin` and `argmax`.
template <class T>
struct located {
  T value;        ///< This is the lowest or highest value.
  index_t index;  ///< This is the item that added it, or -1 if there were no values.

  /// Returns whether both the values and the indices are equal.
  friend constexpr bool operator==(const located&, const located&) = default;
};

}  // namespace spanwise
