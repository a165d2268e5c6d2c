// Counts of whole tiles, for kernels and their planners. nvcc and hipcc can include it.
#pragma once

#include <cstdint>

namespace spanwise::detail {

/// For validated sizes, whose sum cannot overflow. It saves a kernel the remainder that
/// `divide_rounding_up` takes.
constexpr std::int64_t divide_up(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

constexpr std::int64_t round_up(std::int64_t count, std::int64_t size) {
  return divide_up(count, size) * size;
}

}  // namespace spanwise::detail
