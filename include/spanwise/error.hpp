// spanwise reports every error through one type of exception.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include <spanwise/detail/contract/compiler.hpp>

namespace spanwise {

/// This says why a call failed. The C interface returns the same numbers.
enum class errc : int {
  invalid_argument = 1,   ///< A size, range, index or option breaks the function's rules.
  overlap = 2,            ///< An output shares memory with itself or with another argument.
  overflow = 3,           ///< A size or count is beyond its limit.
  wrong_device = 4,       ///< Memory belongs to a device other than the queue's.
  no_device = 5,          ///< The back end was not built, or has no driver or no such device.
  no_image = 6,           ///< The program holds no code that this device can run.
  out_of_memory = 7,      ///< The device, the host or the limit of `queue::limit_memory` is full.
  kernel_failure = 8,     ///< A body reported a failure, or a checked build caught one.
  device_failure = 9,     ///< The driver or MPI reported an error. The device may be lost.
  internal = 10,          ///< spanwise has a defect.
  fallback_refused = 11,  ///< Only a slower way was left, and `SPANWISE_STRICT=1` forbids that.
};

/// This is what spanwise's functions throw, apart from `std::bad_alloc` when a small allocation
/// fails. It derives from `std::runtime_error`, and `what()` names the call, the values and the
/// rule. A call that refuses its arguments leaves its outputs untouched.
class SPANWISE_API error : public std::runtime_error {
 public:
  /// Makes an error of this kind with this message.
  error(errc code, const std::string& message);
  /// Destroys the error.
  ~error() override;

  /// Returns the kind of failure.
  errc code() const noexcept { return code_; }

 private:
  errc code_;
};

namespace detail {

/// A text or an integer in a message. Formatting stays out of the headers and off the fast path.
struct message_piece {
  constexpr message_piece(const char* piece) : text(piece) {}
  constexpr message_piece(std::string_view piece) : text(piece) {}
  message_piece(const std::string& piece) : text(piece) {}
  template <std::integral Integer>
  constexpr message_piece(Integer piece)
      : number(static_cast<std::uint64_t>(piece)),
        kind(std::signed_integral<Integer> ? signed_number : unsigned_number) {}

  std::string_view text;
  std::uint64_t number = 0;
  enum { words, signed_number, unsigned_number } kind = words;
};

SPANWISE_API std::string join(std::initializer_list<message_piece> pieces);
[[noreturn]] SPANWISE_API void throw_error(errc code, std::initializer_list<message_piece> pieces);

#if defined(_OPENMP) && defined(__clang__)
// A device cannot throw, and its image does not link to libspanwise.
#pragma omp begin declare variant match(device = {kind(nohost)})
[[noreturn]] inline void throw_error(errc, std::initializer_list<message_piece>) {
  __builtin_trap();
}
#pragma omp end declare variant
#endif

/// Throws an error whose message is the texts and integers given, joined.
template <class... Piece>
[[noreturn, gnu::cold]] void refuse(errc code, const Piece&... pieces) {
  throw_error(code, {message_piece(pieces)...});
  __builtin_unreachable();
}

}  // namespace detail
}  // namespace spanwise
