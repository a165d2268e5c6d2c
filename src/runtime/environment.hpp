// Settings that come from environment variables.
#pragma once

#include <cstdlib>
#include <string_view>

namespace spanwise::detail {

/// Empty if the variable is not set.
inline std::string_view setting(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

inline bool is_switched_on(const char* variable) { return setting(variable) == "1"; }

}  // namespace spanwise::detail
