// What fixes the bits of the BLAS routines, for the BLAS library and the queues alike.
// docs/reference/numerics.md gives the orders in full.
#pragma once

#include <bit>
#include <cstdint>

#include <spanwise/detail/contract/complex_number.hpp>

namespace spanwise::detail {

/// A row of gemv is summed in segments of this length.
inline constexpr std::int64_t gemv_segment_length = 1024;

/// A segment has this many chains. They cover 64 bytes, which a CPU loads as one or two vectors and
/// a GPU as two whole sectors.
template <class T>
inline constexpr int gemv_lanes = 64 / sizeof(T);

/// trmm and trsm take a triangle up to this side element by element, and cut a larger one.
inline constexpr std::int64_t triangle_leaf_side = 64;

/// The side of the first of the two triangles that a larger one is cut into.
constexpr std::int64_t triangle_cut(std::int64_t side) {
  return static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(side - 1)));
}

/// Real sums that are formed side by side.
template <class Real, int Count>
struct several_sums {
  Real values[Count];

  SPANWISE_DETAIL_ARITHMETIC friend several_sums operator+(several_sums left,
                                                           const several_sums& right) {
    for (int i = 0; i < Count; ++i) left.values[i] += right.values[i];
    return left;
  }
};

/// A complex sum of products a x is formed as four real ones: of a.re x.re, a.im x.im, a.im x.re
/// and a.re x.im. That order favours neither factor, and needs only the real kernels.
template <class T>
using product_sums = several_sums<part_t<T>, part_count<T> * part_count<T>>;

/// Subtracting a sum from +0 gives what summing its negated terms would have.
template <class T>
SPANWISE_DETAIL_ARITHMETIC T total_of(const product_sums<T>& sums,
                                      [[maybe_unused]] bool conjugates_a,
                                      [[maybe_unused]] bool conjugates_x = false) {
  const auto& s = sums.values;
  if constexpr (is_complex<T>) {
    return {conjugates_a == conjugates_x ? s[0] - s[1] : s[0] + s[1],
            (conjugates_a ? 0 - s[2] : s[2]) + (conjugates_x ? 0 - s[3] : s[3])};
  } else {
    return s[0];
  }
}

/// The last steps of a product, for any of the four types.
template <class T>
struct ending {
  T alpha = number_from<T>(1), beta{};

  SPANWISE_DETAIL_ARITHMETIC void store(T& element, T total) const {
    const T t = scaled(alpha, total);
    element = beta == T{} ? t : add_scaled(beta, element, t);
  }
};

/// nrm2 sums the squares of small, ordinary and large values apart, as in Blue's method. Scaled so,
/// no square underflows, and no sum of fewer than 2^40 overflows.
template <class Real>
struct squares {
  using sums = several_sums<Real, 3>;

  /// Ordinary magnitudes are from 1 / limit to limit.
  static constexpr auto limit = static_cast<Real>(sizeof(Real) == 8 ? 0x1p400 : 0x1p44);
  static constexpr Real scale = limit * limit;

  SPANWISE_DETAIL_ARITHMETIC static sums of(Real value) {
    const Real size = value < 0 ? -value : value;
    const bool is_small = size<1 / limit, is_large = size> limit;
    const Real moved = size * (is_small ? scale : is_large ? 1 / scale : 1), square = moved * moved;
    return {{is_small ? square : 0, is_small || is_large ? 0 : square, is_large ? square : 0}};
  }

  SPANWISE_DETAIL_ARITHMETIC static Real norm(const sums& total) {
    const Real small = total.values[0], ordinary = total.values[1], large = total.values[2];
    if (large != 0) return root(large + ordinary / scale / scale) * scale;
    if (small == 0) return root(ordinary);
    return ordinary != 0 ? root(ordinary + small / scale / scale) : root(small) / scale;
  }

 private:
  SPANWISE_DETAIL_ARITHMETIC static double root(double value) { return __builtin_sqrt(value); }
  SPANWISE_DETAIL_ARITHMETIC static float root(float value) { return __builtin_sqrtf(value); }
};

}  // namespace spanwise::detail
