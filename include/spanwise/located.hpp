// A value with its place.
#pragma once

#include <spanwise/point.hpp>

namespace spanwise {

/// The result of `argmin` and `argmax`.
template <class T>
struct located {
  T value;        ///< The lowest or highest value.
  index_t index;  ///< The item that added it, or -1 if there were no values.

  friend constexpr bool operator==(const located&, const located&) = default;
};

}  // namespace spanwise
