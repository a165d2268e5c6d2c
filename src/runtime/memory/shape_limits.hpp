// How large a shape may be.
#pragma once

#include <span>
#include <string>

#include <spanwise/detail/contract/footprint.hpp>
#include <spanwise/error.hpp>

namespace spanwise::detail {

/// Of an array, and of each axis of a view. Any cut's offset then fits in 64 bits too.
inline constexpr index_t max_bytes = index_t{1} << 59;
inline constexpr const char* max_bytes_text = "the limit of 2^59 bytes";

/// Such as "3 x 4".
inline std::string extents_text(std::span<const index_t> extents) {
  std::string text;
  for (const index_t extent : extents) text += join({text.empty() ? "" : " x ", extent});
  return text;
}

}  // namespace spanwise::detail
