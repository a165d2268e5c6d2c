// The arithmetic of `reproducible_sum`.
//
// The exponent range is cut into fixed bins of 40 bits. A term is rounded into whole numbers of
// the three highest bins in use, and those add exactly, as integers. What a term gives to a bin
// depends on that term alone, so dropping the lowest bin when a larger term arrives leaves what
// would have been there had it arrived first. The idea is Demmel and Nguyen's binned sum.
#pragma once

#include <spanwise/detail/contract/complex_like.hpp>
#include <spanwise/detail/math/real_tools.hpp>
#include <spanwise/detail/memory/shaped.hpp>

namespace spanwise::detail {

class binned_sum {
 public:
  /// Adding one of these rounds to a whole number of a bin, and leaves that number in the bits.
  static constexpr double rounders[] = {0x1.8p52, 0x1.8p12, 0x1.8p-28};
  /// A term of this many units of the top bin needs a higher level.
  static constexpr double most_units = 0x1p39;

  /// Turns a term into those units.
  SPANWISE_DETAIL_INLINE double scale() const { return power_of_two(scale_exponent()); }
  void add_to_bins(const std::int64_t (&units)[3]) {
    for (int bin = 0; bin < bin_count; ++bin) bins_[bin] += units[bin];
  }

  /// Infinities and NaN give what they would in a plain sum.
  SPANWISE_DETAIL_INLINE void add(double term) {
    double rest = in_units(term);
    if (!(__builtin_fabs(rest) < most_units)) [[unlikely]] {
      const int exponent = static_cast<int>(bits_of(term) >> 52 & 0x7ff);
      if (exponent == 0x7ff) {
        specials_ |= __builtin_isnan(term) ? both_infinities : term > 0 ? 1 : 2;
        return;
      }
      // The lowest level with |term| < 2^(40 level - 961).
      raise_to((exponent - 61 + bin_bits - 1) / bin_bits);
      rest = in_units(term);
    }
    constexpr double own[] = {rounders[0], rounders[1], rounders[2]};  // A device has no statics.
    for (int bin = 0; bin < bin_count; ++bin) {
      const double rounded = rest + own[bin];
      bins_[bin] += bits_of(rounded) - bits_of(own[bin]);
      rest -= rounded - own[bin];
    }
  }

  /// As if every term of `other` had been added.
  SPANWISE_DETAIL_INLINE void merge(binned_sum other) {
    raise_to(other.level_);
    other.raise_to(level_);
    for (int bin = 0; bin < bin_count; ++bin) bins_[bin] += other.bins_[bin];
    specials_ |= other.specials_;
  }

  /// The sum so far, rounded to nearest even.
  double value() const {
    if (specials_ == both_infinities) return __builtin_nan("");
    if (specials_ != 0) return specials_ == 1 ? __builtin_inf() : -__builtin_inf();

    // The sum is high + low 2^-80 units of the top bin, with 0 <= low < 2^80.
    const wide middle = bins_[1] + (bins_[2] >> bin_bits);
    wide high = bins_[0] + (middle >> bin_bits);
    wide low = (middle & bin_mask) << bin_bits | (bins_[2] & bin_mask);
    const bool negative = high < 0;
    if (negative) {
      high = low == 0 ? -high : ~high;
      low = -low & ((wide{1} << 2 * bin_bits) - 1);
    }

    // Keep at most 62 bits, the last of which says whether any were lost; the conversion then
    // rounds once. A subnormal sum is a whole number of the least subnormal, and needs no rounding.
    const int length = high != 0 ? 2 * bin_bits + bit_length(high) : bit_length(low);
    const int dropped = length > 62 ? length - 62 : 0;
    const int from_high = dropped - 2 * bin_bits;
    const wide kept = from_high >= 0 ? high >> from_high : high << -from_high | low >> dropped;
    const bool inexact = from_high >= 0 ? low != 0 || kept << from_high != high
                                        : (low & ((wide{1} << dropped) - 1)) != 0;
    const auto rounded = static_cast<double>(static_cast<std::int64_t>(kept) | (inexact ? 1 : 0));
    const double units = rounded * power_of_two(from_high);
    const double magnitude = level_ >= subnormal_levels
                                 ? units * power_of_two(-scale_exponent())
                                 : math::lowered(units * power_of_two(64 - scale_exponent()));
    return negative ? -magnitude : magnitude;
  }

 private:
  __extension__ using wide = __int128;
  static constexpr int bin_bits = 40, bin_count = 3, both_infinities = 3;
  /// Below this level the bins reach down to subnormal numbers, which a host may flush to zero.
  static constexpr int subnormal_levels = 2;
  static constexpr std::int64_t bin_mask = (std::int64_t{1} << bin_bits) - 1;

  static std::int64_t bits_of(double value) { return __builtin_bit_cast(std::int64_t, value); }
  static double power_of_two(int exponent) {
    return __builtin_bit_cast(double, std::int64_t{exponent + 1023} << 52);
  }
  static int bit_length(wide value) {
    const auto upper = static_cast<std::uint64_t>(value >> 64);
    const auto lower = static_cast<std::uint64_t>(value);
    return upper != 0 ? 128 - __builtin_clzll(upper) : lower != 0 ? 64 - __builtin_clzll(lower) : 0;
  }

  int scale_exponent() const { return 1000 - bin_bits * level_; }
  SPANWISE_DETAIL_INLINE double in_units(double term) const {
    if constexpr (!gpu_pass)
      if (level_ < subnormal_levels && math::is_zero_or_subnormal(term)) [[unlikely]]
        return __builtin_copysign(math::raised(math::abs(term)), term) *
               power_of_two(scale_exponent() - 64);
    return term * scale();
  }

  SPANWISE_DETAIL_INLINE void raise_to(int level) {
    const int steps = level - level_;
    if (steps <= 0) return;
    bins_[2] = steps == 1 ? bins_[1] : steps == 2 ? bins_[0] : 0;
    bins_[1] = steps == 1 ? bins_[0] : 0;
    bins_[0] = 0;
    level_ = level;
  }

  wide bins_[bin_count] = {};  ///< The highest first.
  int level_ = 0;              ///< The top bin's unit is 2^(40 level - 1000).
  int specials_ = 0;           ///< Bit 0: +infinity was added. Bit 1: -infinity. Both: NaN.
};

template <class Result>
struct reproducible_reducer {
  using value_type = double;
  using state = binned_sum;
  static constexpr bool is_sum = true;
  static constexpr bool ignores_order = true;

  state identity() const { return {}; }
  SPANWISE_DETAIL_INLINE void add(state& total, double term, index_t /*item*/) const {
    total.add(term);
  }
  SPANWISE_DETAIL_INLINE state combine(state left, const state& right) const {
    left.merge(right);
    return left;
  }
  auto finish(const state& total) const {
    if constexpr (std::is_class_v<Result>) {
      return internals::make<Result>(total);
    } else {
      return total.value();
    }
  }
};

template <complex_like Result>
struct reproducible_reducer<Result> {
  using value_type = in_double<Result>;
  struct state {
    binned_sum real, imaginary;
  };
  static constexpr bool is_sum = true;
  static constexpr bool ignores_order = true;

  state identity() const { return {}; }
  SPANWISE_DETAIL_INLINE void add(state& total, const value_type& term, index_t /*item*/) const {
    total.real.add(term.real());
    total.imaginary.add(term.imag());
  }
  SPANWISE_DETAIL_INLINE state combine(state left, const state& right) const {
    left.real.merge(right.real);
    left.imaginary.merge(right.imaginary);
    return left;
  }
  value_type finish(const state& total) const {
    return {total.real.value(), total.imaginary.value()};
  }
};

struct reproducible_operator {
  template <class Result>
  reproducible_reducer<Result> reducer_for() const {
    static_assert(std::is_floating_point_v<Result> || complex_like<Result> ||
                      std::is_base_of_v<binned_sum, Result>,
                  "spanwise: a reproducible sum gives a float, a double, a std::complex or a "
                  "reproducible_accumulator");
    return {};
  }
};

}  // namespace spanwise::detail
