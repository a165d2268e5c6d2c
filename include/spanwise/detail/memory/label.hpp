// What messages call an operation: its name, or else where it was called.
#pragma once

#include <source_location>
#include <string>
#include <string_view>

#include <spanwise/config.hpp>

namespace spanwise::detail {

struct label {
  label(const char* text) : name(text) {}
  label(std::string_view text) : name(text) {}
  label(std::source_location caller) : place(caller) {}

  SPANWISE_API std::string text() const;

  std::string_view name;
  std::source_location place;
};

}  // namespace spanwise::detail
