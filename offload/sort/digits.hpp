// The order of keys, as digits that compare like those of an unsigned integer.
#pragma once

#include <bit>
#include <limits>

#include "offload/sort/kernels.hpp"

namespace spanwise::detail::radix {

inline constexpr int digits = 1 << digit_bits;

/// Reads one digit from a key's bits. Keys are never rewritten, since tied ones may differ in bits.
template <class Bits>
class digit_reader {
 public:
  digit_reader(key_kind kind, int place) : kind_(kind), shift_(place * digit_bits) {}

  /// Calls `work(digit_of)`, with a function that is compiled for floating keys or for integers.
  template <class Work>
  SPANWISE_DETAIL_INLINE void apply(const Work& work) const {
    if (kind_ == key_kind::floating) {
      work([shift = shift_](Bits key) {
        return static_cast<unsigned>(ordinal(key) >> shift) % digits;
      });
    } else {
      const auto flipped =
          static_cast<unsigned>((kind_ == key_kind::signed_integer ? sign : 0) >> shift_);
      work([flipped, shift = shift_](Bits key) {
        return (static_cast<unsigned>(key >> shift) ^ flipped) % digits;
      });
    }
  }

  SPANWISE_DETAIL_INLINE static Bits all_digits(key_kind kind, Bits key) {
    if (kind == key_kind::floating) return ordinal(key);
    return kind == key_kind::signed_integer ? key ^ sign : key;
  }

  /// A key whose every digit is the highest.
  SPANWISE_DETAIL_INLINE Bits highest_key() const {
    return kind_ == key_kind::unsigned_integer ? ~Bits{0} : ~sign;
  }

 private:
  using real = std::conditional_t<sizeof(Bits) == 4, float, double>;
  static constexpr Bits sign = std::bit_cast<Bits>(-real{0});
  static constexpr Bits infinity = std::bit_cast<Bits>(std::numeric_limits<real>::infinity());

  SPANWISE_DETAIL_INLINE static Bits ordinal(Bits key) {
    const Bits magnitude = key & ~sign;
    if (magnitude > infinity) return ~Bits{0};
    return key == magnitude ? sign + magnitude : sign - magnitude;
  }

  key_kind kind_;
  int shift_;
};

}  // namespace spanwise::detail::radix
