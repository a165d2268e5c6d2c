// Tells the program of a bad argument, as the reference BLAS does.
#pragma once

#include "src/interfaces/blas/arguments.hpp"

namespace spanwise::detail::blas {

struct signature {
  const char* name;
  const char* parameters;  ///< Their names, with commas between them.
  bool is_cblas;
};

/// Whatever the locale.
constexpr char capital(char letter) {
  return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
}

/// Calls `xerbla_` or `cblas_xerbla`, whose integers are of this type. If there is none, it ends
/// the program with a message.
template <class Integer>
[[gnu::cold]] void report(const signature& called, const bad_argument& bad);

/// The message for the error that this thread is reporting, or else an empty one.
const char* message_in_hand();

}  // namespace spanwise::detail::blas
