// The error handlers that a system's libblas.so.3 must have. libspanwise_blas leaves them out: when
// preloaded, it would take the place of NumPy's and LAPACK's own.
#include <algorithm>
#include <cstdint>

#include "src/interfaces/blas/errors.hpp"
#include "src/operations/blas/host/platform.hpp"

namespace spanwise::detail::blas {
namespace {

using integer = SPANWISE_BLAS_INTEGER;

[[noreturn]] void stop_for_argument(std::string routine, integer position) {
  routine.erase(routine.find_last_not_of(' ') + 1);
  if (*message_in_hand() != '\0') stop(routine.c_str(), message_in_hand());
  stop(routine.c_str(), "argument " + std::to_string(position) + " has an illegal value");
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// The reference's CBLAS has these, and its tests refer to them.
int RowMajorStrg = 0, CBLAS_CallFromC = 0;

// Callers in C often leave out the length.
[[gnu::weak]] void xerbla_(const char* routine, const integer* position, std::size_t length) {
  const char* const end = std::find(routine, routine + std::min<std::size_t>(length, 32), '\0');
  stop_for_argument({routine, end}, *position);
}

void xerbla_array_(const char* routine, const integer* length, const integer* position) {
  xerbla_(routine, position, static_cast<std::size_t>(*length));
}

void cblas_xerbla(integer position, const char* routine, const char*, ...) {
  stop_for_argument(routine, position);
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace spanwise::detail::blas
