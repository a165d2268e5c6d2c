// These random numbers are counter-based. What an item draws depends on a seed, the item and a
// step, and not on which thread runs it or when. There is no state to store, move or checkpoint.
#pragma once

#include <array>

#include <spanwise/math.hpp>

namespace spanwise {

/// Returns 128 random bits for a counter and a key, by Philox 4x32-10 (Salmon, Moraes, Dror and
/// Shaw, 2011).
SPANWISE_DETAIL_INLINE constexpr std::array<std::uint32_t, 4> philox(
    std::array<std::uint32_t, 4> counter, std::array<std::uint32_t, 2> key) {
  const auto high = [](std::uint64_t product) { return static_cast<std::uint32_t>(product >> 32); };
  const auto low = [](std::uint64_t product) { return static_cast<std::uint32_t>(product); };
  SPANWISE_DETAIL_UNROLL_ON_GPU
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xd2511f53} * counter[0];
    const std::uint64_t second = std::uint64_t{0xcd9e8d57} * counter[2];
    counter = {high(second) ^ counter[1] ^ key[0], low(second), high(first) ^ counter[3] ^ key[1],
               low(first)};
    key = {key[0] + 0x9e3779b9, key[1] + 0xbb67ae85};
  }
  return counter;
}

/// This is a sequence of 2^34 random words of 32 bits, independent of that of any other seed, item
/// or step. Make one where it is used, in a body or on the host. Its results have the same bits
/// everywhere.
///
/// The words come from `philox`. The key is the seed, and the counters are (0, step, item), (1,
/// step, item) and so on, with low words first.
class random_stream {
 public:
  /// Starts the sequence for a seed, an item and a step. For results that do not depend on how the
  /// work is shared out or sorted, let `item` be a particle's own number rather than its place in
  /// an array.
  SPANWISE_DETAIL_INLINE random_stream(std::uint64_t seed, std::uint64_t item,
                                       std::uint32_t step = 0)
      : counter_{0, step, static_cast<std::uint32_t>(item), static_cast<std::uint32_t>(item >> 32)},
        key_{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)} {}

  /// Returns the next word. After 2^34 of them the sequence repeats.
  SPANWISE_DETAIL_INLINE std::uint32_t bits32() {
    if (unused_ == 0) {
      words_ = philox(counter_, key_);
      ++counter_[0];
      unused_ = 4;
    }
    --unused_;
    // Shifting keeps the words in a GPU's registers, which indexing would not.
    const std::uint32_t word = words_[0];
    words_ = {words_[1], words_[2], words_[3], 0};
    return word;
  }

  /// Returns the next two words, with the first as the low half.
  SPANWISE_DETAIL_INLINE std::uint64_t bits64() {
    const std::uint64_t low = bits32();
    return std::uint64_t{bits32()} << 32 | low;
  }

  /// Returns a value between 0 and 1 and never either, so its logarithm is finite. It is the centre
  /// of one of 2^52 equal intervals and uses two words. For `float` there are 2^23 intervals, and
  /// it uses one word.
  template <class T = double>
  SPANWISE_DETAIL_INLINE T uniform() {
    using format = detail::math::format<T>;
    const auto fraction = bits_for<T>() >> (format::width - format::fraction_bits);
    return std::bit_cast<T>(detail::math::bits_of(T{1}) | fraction) -
           (1 - std::numeric_limits<T>::epsilon() / 2);
  }

  /// Returns two independent values of mean 0 and variance 1, by Box and Muller's method. Their
  /// tails reach 9.4 standard deviations, and they use four words. For `float` the tails reach 6.7,
  /// and they use two words.
  template <class T = double>
  SPANWISE_DETAIL_INLINE std::array<T, 2> normal_pair() {
    namespace math = detail::math;
    using bits = typename math::format<T>::bits;
    constexpr int width = math::format<T>::width;
    constexpr T unit = T{0.5} / T(bits{1} << (width - 1));
    // Small values keep all their bits, unlike `uniform`'s, and those make the tails.
    const T chance = math::fma(static_cast<T>(bits_for<T>()), unit, unit / 2);
    const T radius = math::sqrt(-2 * math::log(math::reduce_for_log(chance, 0)));
    // Two bits choose the quarter of the circle, so the angle needs no reduction.
    const bits turn = bits_for<T>();
    const T within = static_cast<T>(static_cast<std::make_signed_t<bits>>(turn << 2 | 2));
    const math::quarter_turns<T> angle{within * (unit * math::constants<T>::half_pi_high),
                                       static_cast<std::uint32_t>(turn >> (width - 2))};
    return {radius * math::cos(angle), radius * math::sin(angle)};
  }

  /// Returns the first of a `normal_pair`, and uses as many words.
  template <class T = double>
  SPANWISE_DETAIL_INLINE T normal() {
    return normal_pair<T>()[0];
  }

 private:
  template <class T>
  SPANWISE_DETAIL_INLINE auto bits_for() {
    static_assert(
        std::is_same_v<T, float> || std::is_same_v<T, double>,
        "spanwise: random numbers are float or double; for integers use bits32 or bits64");
    if constexpr (sizeof(T) == 4) {
      return bits32();
    } else {
      return bits64();
    }
  }

  std::array<std::uint32_t, 4> counter_;
  std::array<std::uint32_t, 2> key_;
  std::array<std::uint32_t, 4> words_{};
  int unused_ = 0;
};

}  // namespace spanwise
