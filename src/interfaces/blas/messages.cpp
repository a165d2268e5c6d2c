// How the BLAS library fails. Its routines have no way to return a failure.
#include <cstdio>
#include <cstdlib>

#include "src/operations/blas/host/platform.hpp"

namespace spanwise::detail::blas {

void stop(const char* routine, const std::string& message) {
  std::fprintf(stderr, "spanwise: %s: %s\n", routine, message.c_str());
  std::exit(EXIT_FAILURE);
}

void stop_without_memory(std::size_t bytes) {
  stop("BLAS", "the host has no memory for " + std::to_string(bytes) + " bytes of workspace");
}

}  // namespace spanwise::detail::blas
