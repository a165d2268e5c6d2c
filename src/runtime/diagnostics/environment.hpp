// Settings that come from environment variables.
#pragma once

#include <cstdlib>
#include <string_view>

#include <spanwise/error.hpp>

namespace spanwise::detail {

/// Empty if the variable is not set.
inline std::string_view setting(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

/// Throws on anything but 0 or 1, so that "true" or "on" cannot pass for off.
inline bool is_switched_on(const char* variable) {
  const std::string_view value = setting(variable);
  if (!value.empty() && value != "0" && value != "1")
    refuse(errc::invalid_argument, variable, " is '", value, "'; it must be 0 or 1");
  return value == "1";
}

inline bool is_strict() { return is_switched_on("SPANWISE_STRICT"); }

}  // namespace spanwise::detail
