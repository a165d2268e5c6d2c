// The bits of a reproducible sum do not depend on the order or grouping of its terms.
#pragma once

#include <spanwise/detail/collectives/binned_sum.hpp>
#include <spanwise/operators.hpp>

namespace spanwise {

/// This adds terms so that their order and grouping change no bit of the sum. It is trivially
/// copyable, and zero bytes are an empty sum.
///
/// For n terms, the largest of magnitude M, the sum is within n M 2^-79 of the exact one before
/// `value` rounds it correctly.
class reproducible_accumulator : private detail::binned_sum {
 public:
  /// Makes an empty sum.
  reproducible_accumulator() = default;

  /// Adds a term. Infinities and NaN give what they would in a plain sum.
  SPANWISE_DETAIL_INLINE void add(double term) { binned_sum::add(term); }

  /// Adds every term that `other` holds.
  SPANWISE_DETAIL_INLINE void merge(reproducible_accumulator other) { binned_sum::merge(other); }

  /// Returns the sum so far, rounded to nearest even.
  double value() const { return binned_sum::value(); }

 private:
  friend struct detail::internals;

  explicit reproducible_accumulator(const binned_sum& total) : binned_sum(total) {}
};

/// This is the operator that makes a `reduce` a reproducible sum. Its result is a real or complex
/// number, or a `reproducible_accumulator` that you can merge with others.
inline constexpr detail::reproducible_operator reproducible_sum;

}  // namespace spanwise
