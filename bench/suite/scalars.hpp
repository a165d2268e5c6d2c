#pragma once

namespace bench {

/// The two values that RAJAPerf gives its scalars in turn.
inline constexpr double large_scalar = 0.2 * 1.1 / 1.12345;
inline constexpr double small_scalar = 0.1 * 1.1 / 1.12345;

}  // namespace bench
