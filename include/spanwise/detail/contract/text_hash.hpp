// Names for types that a linker's tables can hold.
#pragma once

#include <cstdint>

namespace spanwise::detail {

/// FNV-1a, continued from `hash`.
consteval std::uint64_t text_hash(const char* text, std::uint64_t hash = 0xcbf29ce484222325) {
  for (; *text != '\0'; ++text) hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001b3;
  return hash;
}

/// Of the type's printed name, which in Clang has each closure's file and line.
template <class T>
consteval std::uint64_t type_hash() {
  return text_hash(__PRETTY_FUNCTION__);
}

}  // namespace spanwise::detail
