#pragma once

#include <cstdint>

namespace bench {

using index = std::int64_t;

/// Beyond any memory, yet small enough that no count of bytes overflows.
inline constexpr index largest_size = 1'000'000'000'000'000;

constexpr double real(index count) { return static_cast<double>(count); }

constexpr index divide_rounding_up(index total, index part) { return (total + part - 1) / part; }

}  // namespace bench
