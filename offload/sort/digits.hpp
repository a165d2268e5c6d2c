// The order of keys, as digits that compare like those of an unsigned integer.
#pragma once

#include <bit>
#include <limits>

#include <spanwise/sort.hpp>

namespace spanwise::detail::radix {

inline constexpr int digit_bits = 8;
inline constexpr int digits = 1 << digit_bits;

/// Reads one digit from a key's bits. Keys are never rewritten, since tied ones may differ in bits.
template <class Bits>
class digit_reader {
 public:
  digit_reader(key_kind kind, int place)
      : flipped_(kind == key_kind::signed_integer ? sign : 0),
        shift_(place * digit_bits),
        is_floating_(kind == key_kind::floating) {}

  SPANWISE_DETAIL_INLINE std::uint8_t operator()(Bits key) const {
    return static_cast<std::uint8_t>((is_floating_ ? ordinal(key) : key ^ flipped_) >> shift_);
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

  Bits flipped_;
  int shift_;
  bool is_floating_;
};

}  // namespace spanwise::detail::radix
