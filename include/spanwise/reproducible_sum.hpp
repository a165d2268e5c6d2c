// A sum whose bits do not depend on the order or grouping of its terms.
#pragma once

#include <spanwise/detail/collectives/binned_sum.hpp>
#include <spanwise/operators.hpp>

namespace spanwise {

/// Adds terms so that their order and grouping change no bit of the sum.
///
/// For n terms, the largest of magnitude M, `value()` is within n M 2^-79 of the exact sum, before
/// one correct rounding. Trivially copyable; zero bytes are an empty sum.
class reproducible_accumulator : private detail::binned_sum {
 public:
  /// An empty sum.
  reproducible_accumulator() = default;

  /// Adds a term. Infinities and NaN give what they would in a plain sum.
  SPANWISE_DETAIL_INLINE void add(double term) { binned_sum::add(term); }

  /// As if every term of `other` had been added.
  SPANWISE_DETAIL_INLINE void merge(reproducible_accumulator other) { binned_sum::merge(other); }

  /// The sum so far, rounded to nearest even.
  double value() const { return binned_sum::value(); }

 private:
  friend struct detail::internals;

  explicit reproducible_accumulator(const binned_sum& total) : binned_sum(total) {}
};

/// For `reduce`. Its result is a number, or a `reproducible_accumulator` to merge with others.
inline constexpr detail::reproducible_operator reproducible_sum;

}  // namespace spanwise
