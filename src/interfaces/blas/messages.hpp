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

}  // namespace spanwise::detail::blas
