// These are the indices, positions and ranges that the other headers use.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace spanwise {

/// This is the type of every index, extent and stride.
using index_t = std::int64_t;

/// This is the most axes that a view or a launch can have.
inline constexpr int max_rank = 6;

/// A point has one index for each axis, and serves as a position, an offset or a shape.
/// `auto [i, j] = at;` unpacks it.
template <int Rank>
struct point {
  static_assert(Rank >= 1 && Rank <= max_rank, "spanwise: a rank must be between 1 and 6");

  index_t values[Rank]{};  ///< These are the indices.

  /// Makes a point of zeros.
  constexpr point() = default;
  /// Makes a point from one index for each axis.
  template <std::integral... Index>
    requires(sizeof...(Index) == Rank)
  constexpr point(Index... indices) : values{static_cast<index_t>(indices)...} {}

  /// Returns the index on one axis, to read or write.
  constexpr index_t& operator[](int axis) { return values[axis]; }
  /// Returns the index on one axis.
  constexpr index_t operator[](int axis) const { return values[axis]; }

  /// Returns the index on one axis, for structured bindings.
  template <std::size_t Axis>
  constexpr index_t get() const {
    return values[Axis];
  }

  /// Returns whether the indices agree on every axis.
  friend constexpr bool operator==(const point&, const point&) = default;

  /// Adds two points, axis by axis.
  friend constexpr point operator+(point left, const point& right) {
    for (int axis = 0; axis < Rank; ++axis) left[axis] += right[axis];
    return left;
  }
  /// Subtracts two points, axis by axis.
  friend constexpr point operator-(point left, const point& right) {
    for (int axis = 0; axis < Rank; ++axis) left[axis] -= right[axis];
    return left;
  }
  /// Adds the same distance to every index.
  friend constexpr point operator+(point left, index_t distance) {
    for (int axis = 0; axis < Rank; ++axis) left[axis] += distance;
    return left;
  }
  /// Subtracts the same distance from every index.
  friend constexpr point operator-(const point& left, index_t distance) { return left + -distance; }
};

/// The number of indices gives a point's rank.
template <std::integral... Index>
point(Index...) -> point<sizeof...(Index)>;

/// This is the type of `all`, which is an enumerator because a device cannot refer to a global
/// object.
enum whole_axis {
  all  ///< This stands for a whole axis where a range is expected.
};

/// A range is the indices from `begin` up to, and not including, `end`.
struct range {
  /// Makes the range from `first` to below `limit`.
  constexpr range(index_t first, index_t limit) : begin(first), end(limit) {}
  /// Makes the range that covers a whole axis, from `all`.
  constexpr range(whole_axis) : begin(0), end(0), is_whole_axis(true) {}

  index_t begin;               ///< This is the first index.
  index_t end;                 ///< This is one past the last index.
  bool is_whole_axis = false;  ///< If this is set, `begin` and `end` do not count.
};

namespace detail {

template <int Rank>
constexpr index_t product(const point<Rank>& extents) {
  index_t result = 1;
  for (int axis = 0; axis < Rank; ++axis) result *= extents[axis];
  return result;
}

/// For a count that is not negative and a positive size. Cannot overflow.
constexpr index_t divide_rounding_up(index_t count, index_t size) {
  return count / size + (count % size != 0 ? 1 : 0);
}

constexpr index_t smaller(index_t left, index_t right) { return right < left ? right : left; }
constexpr index_t larger(index_t left, index_t right) { return left < right ? right : left; }

}  // namespace detail
}  // namespace spanwise

template <int Rank>
struct std::tuple_size<spanwise::point<Rank>> : std::integral_constant<std::size_t, Rank> {};

template <std::size_t Axis, int Rank>
struct std::tuple_element<Axis, spanwise::point<Rank>> {
  using type = spanwise::index_t;
};
