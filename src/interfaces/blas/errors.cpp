#include "src/interfaces/blas/errors.hpp"

#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "src/operations/blas/host/platform.hpp"

// The error handlers of the program, or of a library beside us. Null if there is neither.
extern "C" {
__attribute__((weak, visibility("default"))) void xerbla_(const char* routine, const void* position,
                                                          std::size_t routine_length);
// A handler with 32-bit integers reads the lower half of the position.
__attribute__((weak, visibility("default"))) void cblas_xerbla(std::int64_t position,
                                                               const char* routine,
                                                               const char* format, ...);
// While this is set, the reference's cblas_xerbla renumbers positions. Ours need no renumbering.
extern __attribute__((weak, visibility("default"))) int RowMajorStrg;
}

namespace spanwise::detail::blas {
namespace {

// Not a string, as a handler may leave by longjmp.
thread_local char message[128];

/// From 1.
int position_of(std::string_view name, std::string_view list) {
  for (int position = 1;; ++position) {
    list.remove_prefix(std::min(list.find_first_not_of(", "), list.size()));
    const std::string_view own = list.substr(0, list.find_first_of(", "));
    if (own == name || own.empty()) return position;
    list.remove_prefix(own.size());
  }
}

bool is_letter(const signature& called, const bad_argument& bad) {
  const bool is_option = position_of(bad.name, "side, uplo, trans, transa, transb, diag") <= 6;
  return !called.is_cblas && is_option && bad.value >= ' ' && bad.value <= '~';
}

}  // namespace

const char* message_in_hand() { return message; }

template <class Integer>
void report(const signature& called, const bad_argument& bad) {
  const int position = position_of(bad.name, called.parameters);
  char value[24];
  if (is_letter(called, bad)) {
    std::snprintf(value, sizeof value, "'%c'", static_cast<char>(bad.value));
  } else {
    std::snprintf(value, sizeof value, "%" PRId64, bad.value);
  }
  std::snprintf(message, sizeof message, "argument %d (%s) has the illegal value %s", position,
                bad.name, value);

  if (called.is_cblas) {
    if (cblas_xerbla == nullptr) stop(called.name, message);
    if (&RowMajorStrg != nullptr) RowMajorStrg = 0;
    cblas_xerbla(position, called.name, "%s is %s\n", bad.name, value);
  } else {
    // The reference passes capitals, padded to six.
    char name[16] = "      ";
    const std::size_t length = std::strlen(called.name);
    std::transform(called.name, called.name + length, name, capital);
    if (xerbla_ == nullptr) stop(std::string(name, length).c_str(), message);
    const Integer own = position;
    xerbla_(name, &own, std::max<std::size_t>(length, 6));
  }
  message[0] = '\0';
}

template void report<std::int32_t>(const signature&, const bad_argument&);
template void report<std::int64_t>(const signature&, const bad_argument&);

}  // namespace spanwise::detail::blas
