// How the BLAS library speaks. Its routines have no way to return a failure.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace spanwise::detail::blas {

[[noreturn, gnu::cold]] inline void stop(const char* routine, const std::string& message) {
  std::fprintf(stderr, "spanwise: %s: %s\n", routine, message.c_str());
  std::exit(EXIT_FAILURE);
}

/// For level 1, which has no error handler.
inline void require_memory(const char* routine, const char* name, const void* data) {
  if (data == nullptr) [[unlikely]]
    stop(routine, std::string(name) + " is a null pointer");
}

}  // namespace spanwise::detail::blas
