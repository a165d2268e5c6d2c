// What reductions and scans combine their values with.
#pragma once

#include <limits>

#include <spanwise/detail/launch/body_rules.hpp>

namespace spanwise {

/// The result of `argmin` and `argmax`. With no values, `index` is -1.
template <class T>
struct located {
  T value;
  index_t index;

  friend constexpr bool operator==(const located&, const located&) = default;
};

namespace detail {

// An operator's `reducer_for<Result>()` gives a reducer: `identity()` and `combine(left, right)`
// over its `state`, `finish(state)`, which makes the result, and `add(state, value, item)` if its
// values are not states. `ignores_order` lets a CPU skip the lanes that fix the order.

/// For reducers whose values, states and results are one type.
template <class T>
struct plain_reducer {
  using value_type = T;
  using state = T;

  T finish(const T& total) const { return total; }
};

template <class Reducer>
SPANWISE_DETAIL_INLINE inline void add_to(const Reducer& reducer, typename Reducer::state& total,
                                          const typename Reducer::value_type& value, index_t item) {
  if constexpr (std::is_same_v<typename Reducer::state, typename Reducer::value_type>) {
    total = reducer.combine(total, value);
  } else {
    reducer.add(total, value, item);
  }
}

template <class T>
struct sum_reducer : plain_reducer<T> {
  static constexpr bool is_sum = true;
  static constexpr bool ignores_order = std::is_integral_v<T>;

  T identity() const { return T{}; }
  SPANWISE_DETAIL_INLINE T combine(const T& left, const T& right) const {
    if constexpr (std::is_integral_v<T>) {
      // Wrapping, so that a partial sum may overflow where the whole does not.
      using bits = std::make_unsigned_t<T>;
      return static_cast<T>(static_cast<bits>(left) + static_cast<bits>(right));
    } else {
      return left + right;
    }
  }
};

/// A strict order for minimum (or, reversed, maximum) in which NaN beats everything and -0 is
/// below +0, so that the winner does not depend on the order of comparisons.
template <bool Lowest, class T>
SPANWISE_DETAIL_INLINE inline bool beats(T challenger, T holder) {
  const bool by_value = Lowest ? challenger < holder : holder < challenger;
  if constexpr (std::is_floating_point_v<T>) {
    const bool negative = __builtin_signbit(challenger) != 0;
    const bool by_sign =
        challenger == holder && negative == Lowest && negative != (__builtin_signbit(holder) != 0);
    return by_value || by_sign || (__builtin_isnan(challenger) && !__builtin_isnan(holder));
  } else {
    return by_value;
  }
}

template <bool Lowest, class T>
constexpr T worst_value() {
  static_assert(std::is_arithmetic_v<T>,
                "spanwise: minimum and maximum are for numbers; use combine_with for other types");
  using limits = std::numeric_limits<T>;
  if constexpr (limits::has_infinity) {
    return Lowest ? limits::infinity() : -limits::infinity();
  } else {
    return Lowest ? limits::max() : limits::lowest();
  }
}

template <bool Lowest, class T>
struct extreme_reducer : plain_reducer<T> {
  // Floats ignore it too, but only lanes let their comparisons be vectorised.
  static constexpr bool ignores_order = std::is_integral_v<T>;

  T identity() const { return worst_value<Lowest, T>(); }
  SPANWISE_DETAIL_INLINE T combine(T left, T right) const {
    return beats<Lowest>(right, left) ? right : left;
  }
};

template <bool Lowest, class T>
struct location_reducer {
  using value_type = T;
  using state = located<T>;
  static constexpr bool ignores_order = true;
  static constexpr index_t nowhere = INT64_MAX;

  state identity() const { return {worst_value<Lowest, T>(), nowhere}; }
  SPANWISE_DETAIL_INLINE state combine(const state& left, const state& right) const {
    const bool takes_right = beats<Lowest>(right.value, left.value) ||
                             (!beats<Lowest>(left.value, right.value) && right.index < left.index);
    return {takes_right ? right.value : left.value, takes_right ? right.index : left.index};
  }
  SPANWISE_DETAIL_INLINE void add(state& best, T value, index_t item) const {
    best = combine(best, {value, item});
  }
  state finish(const state& best) const {
    return {best.value, best.index == nowhere ? -1 : best.index};
  }
};

struct sum_operator {
  template <class T>
  sum_reducer<T> reducer_for() const {
    return {};
  }
};

template <bool Lowest>
struct extreme_operator {
  template <class T>
  extreme_reducer<Lowest, T> reducer_for() const {
    return {};
  }
};

template <bool Lowest>
struct location_operator {
  template <class Result>
  auto reducer_for() const {
    static_assert(requires { Result::index; }, "spanwise: argmin and argmax give a sw::located<T>");
    return location_reducer<Lowest, decltype(Result::value)>{};
  }
};

template <class T, class Function>
struct custom_reducer : plain_reducer<T> {
  static constexpr bool ignores_order = false;

  Function function;
  T neutral;

  T identity() const { return neutral; }
  SPANWISE_DETAIL_INLINE T combine(const T& left, const T& right) const {
    return function(left, right);
  }

  template <class Result>
  custom_reducer reducer_for() const {
    static_assert(std::is_same_v<Result, T>,
                  "spanwise: the identity given to combine_with must have the result's type");
    return *this;
  }
};

}  // namespace detail

/// Starts from +0. Integers wrap.
inline constexpr detail::sum_operator sum;

/// These start from infinity, or an integer type's limit. Any NaN wins, and -0 is below +0.
inline constexpr detail::extreme_operator<true> minimum;
inline constexpr detail::extreme_operator<false> maximum;

/// The same with the winning item's number, as a `located<T>`. The lowest number wins a tie.
inline constexpr detail::location_operator<true> argmin;
inline constexpr detail::location_operator<false> argmax;

/// A user's operator. `function(left, right)` must be associative, up to rounding, and for a
/// reduction must also commute. It obeys a body's capture rules.
template <class T, class Function>
auto combine_with(const Function& function, const T& identity) {
  static_assert(detail::plain_value<T>,
                "spanwise: a reduced type must be trivially copyable and hold no pointer");
  static_assert(detail::is_valid_body<Function, const T, const T>());
  return detail::custom_reducer<T, Function>{{}, function, identity};
}

}  // namespace spanwise
