// What a number loses on its way into a body's parameter. The parameter's type cannot be asked for,
// as the body may be generic, so it is offered stand-ins that convert to some types only.
#pragma once

#include <limits>
#include <type_traits>
#include <utility>

#include <spanwise/point.hpp>

namespace spanwise::detail {

template <class T>
concept arithmetic = std::is_arithmetic_v<T>;

// NOLINTBEGIN(misc-redundant-expression): clang-tidy 19 does not tell `To` from `From`.
/// Whether different values of `From` stay different as `To`.
template <arithmetic From, arithmetic To>
inline constexpr bool is_lossless =
    std::is_integral_v<To> ? std::is_integral_v<From> && sizeof(To) >= sizeof(From) &&
                                 (!std::is_same_v<To, bool> || std::is_same_v<From, bool>)
                           : std::numeric_limits<To>::digits >= std::numeric_limits<From>::digits;
// NOLINTEND(misc-redundant-expression)

template <class From, bool Lossless>
struct converts_if {
  template <arithmetic To>
    requires(is_lossless<From, To> == Lossless)
  operator To() const;
};

template <int FewestDigits, int MostDigits>
struct converts_to_digits {
  template <arithmetic To>
    requires(std::numeric_limits<To>::digits >= FewestDigits &&
             std::numeric_limits<To>::digits <= MostDigits)
  operator To() const;
};

template <class... T>
struct type_list {};

/// A call of `Body` with one of its parameters, `Given`, singled out.
template <class Body, class Before, class Given, class... After>
struct parameter_at;

template <class Body, class... Before, class Given, class... After>
struct parameter_at<Body, type_list<Before...>, Given, After...> {
  /// The braces keep an `auto` parameter from taking the stand-in itself.
  template <class StandIn>
  static constexpr bool takes =
      requires(const Body& body, Before&... before, StandIn stand_in, After&... after) {
        body(before..., {stand_in}, after...);
      };

  static consteval bool loses_nothing() {
    if constexpr (arithmetic<Given>) {
      using given = std::remove_const_t<Given>;
      if constexpr (takes<converts_if<given, false>>) return takes<converts_if<given, true>>;
    }
    return true;
  }

  /// Of this parameter and the later ones.
  static consteval bool all_lose_nothing() {
    static_assert(
        loses_nothing(),
        "spanwise: a value would lose information on its way into the body's parameter "
        "(a double into an int or a float, say). Are the parameters in the order of the "
        "arguments? Take the value as its own type, and cast it in the body if you mean to");
    if constexpr (sizeof...(After) == 0 || !loses_nothing()) {
      return loses_nothing();
    } else {
      return parameter_at<Body, type_list<Before..., Given>, After...>::all_lose_nothing();
    }
  }

  /// For a position: how many indices from 0 the parameter can hold.
  static consteval index_t positions_held() {
    if constexpr (std::is_same_v<Given, index_t>) {
      if constexpr (takes<converts_to_digits<1, 32>>) {
        return []<int... Digits>(std::integer_sequence<int, Digits...>) {
          index_t most = 0;
          ((most = takes<converts_to_digits<Digits, Digits>> ? index_t{1} << Digits : most), ...);
          return most;
        }(std::integer_sequence<int, 1, 7, 8, 15, 16, 24, 31, 32>{});
      }
    }
    return std::numeric_limits<index_t>::max();
  }
};

}  // namespace spanwise::detail
