// Vectors of real or complex numbers, whose parts alternate. Each step has the bits of its namesake
// in complex_number.hpp.
#pragma once

#include <algorithm>

#include <spanwise/detail/contract/complex_number.hpp>

#include "native/blas/cpu/simd.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class T>
struct simd_numbers : simd<Isa, part_t<T>> {
  using Real = part_t<T>;
  using reals = simd<Isa, Real>;
  using vector = typename reals::vector;
  using word = std::conditional_t<sizeof(Real) == 8, std::int64_t, std::int32_t>;
  using mask = typename vector_of<word, reals::lanes>::type;
  static constexpr std::int64_t lanes = reals::lanes, parts = part_count<T>;
  static constexpr std::int64_t count = lanes / parts;  ///< Numbers in a vector.

  /// Counts the lanes from `first`.
  SPANWISE_SIMD_INLINE mask positions(std::int64_t first) {
    return numbered(all_lanes{}) + static_cast<word>(first);
  }

  /// The first `length` lanes, which may be none or all.
  SPANWISE_SIMD_INLINE mask before(std::int64_t length) {
    return positions(0) < static_cast<word>(std::clamp<std::int64_t>(length, 0, lanes));
  }

  /// The other lanes are +0, and their memory is not touched.
  SPANWISE_SIMD_INLINE vector load_where(mask chosen, const Real* from) {
    if constexpr (requires { &Isa::load_where; }) {
      using floats = typename vector_of<float, Isa::vector_bytes / 4>::type;
      return __builtin_bit_cast(vector, Isa::load_where(__builtin_bit_cast(floats, chosen), from));
    } else {
      vector values{};
      for (int i = 0; i < lanes; ++i)
        if (chosen[i] != 0) values[i] = from[i];
      return values;
    }
  }

  /// Makes the other lanes quiet NaN, on which arithmetic raises no flag.
  SPANWISE_SIMD_INLINE vector nan_outside(mask chosen, vector values) {
    return __builtin_bit_cast(vector, __builtin_bit_cast(mask, values) | ~chosen);
  }

  SPANWISE_SIMD_INLINE vector magnitude(vector values) {
    return __builtin_bit_cast(vector, __builtin_bit_cast(mask, values) &
                                          ~__builtin_bit_cast(mask, reals::broadcast(-Real{0})));
  }

  /// Lane l gets the value of lane l ^ Distance.
  template <int Distance>
  SPANWISE_SIMD_INLINE vector exchange(vector values) {
    return shuffle<Distance, 0>(values, all_lanes{});
  }
  SPANWISE_SIMD_INLINE vector real_parts(vector values) {
    return shuffle<1, 1>(values, all_lanes{});
  }
  SPANWISE_SIMD_INLINE vector imaginary_parts(vector values) {
    return shuffle<0, 1>(values, all_lanes{});
  }

  SPANWISE_SIMD_INLINE vector alternate(Real even, Real odd) {
    return (numbered(all_lanes{}) & 1) == 0 ? reals::broadcast(even) : reals::broadcast(odd);
  }

  /// What `negate` takes to change the signs of the real parts, or of the imaginary ones.
  SPANWISE_SIMD_INLINE mask signs(bool real, bool imaginary) {
    return __builtin_bit_cast(mask,
                              alternate(real ? -Real{0} : Real{0}, imaginary ? -Real{0} : Real{0}));
  }
  SPANWISE_SIMD_INLINE vector negate(mask chosen, vector values) {
    return __builtin_bit_cast(vector, __builtin_bit_cast(mask, values) ^ chosen);
  }

  /// Adds lane l + lanes / 2 to lane l, and so on, until the first number holds the sum.
  template <int Half = lanes / 2>
  SPANWISE_SIMD_INLINE vector fold(vector values) {
    if constexpr (Half < parts) {
      return values;
    } else {
      return fold<Half / 2>(values + exchange<Half>(values));
    }
  }

  /// The same over several vectors, which it overwrites.
  template <int Count>
  SPANWISE_SIMD_INLINE vector fold_vectors(vector* values) {
    if constexpr (Count == 1) {
      return values[0];
    } else {
#pragma GCC unroll 16
      for (int i = 0; i < Count / 2; ++i) values[i] += values[i + Count / 2];
      return fold_vectors<Count / 2>(values);
    }
  }

  /// A number that multiplies vectors, or their conjugates.
  struct factor {
    vector direct, crossed;
  };

  SPANWISE_SIMD_INLINE factor factor_of(T s, [[maybe_unused]] bool conjugates_vectors = false) {
    if constexpr (is_complex<T>) {
      return {negate(signs(false, conjugates_vectors), reals::broadcast(s.re)),
              negate(signs(!conjugates_vectors, false), reals::broadcast(s.im))};
    } else {
      return {reals::broadcast(s), vector{}};
    }
  }

  /// `IsComplex` may be false for an alpha or beta with no imaginary part.
  template <bool IsComplex = is_complex<T>>
  SPANWISE_SIMD_INLINE vector multiply_add(const factor& s, vector z, vector t) {
    t = Isa::fma(s.direct, z, t);
    return IsComplex ? Isa::fma(s.crossed, exchange<1>(z), t) : t;
  }
  template <bool IsComplex = is_complex<T>>
  SPANWISE_SIMD_INLINE vector times(const factor& s, vector z) {
    const vector t = s.direct * z;
    return IsComplex ? Isa::fma(s.crossed, exchange<1>(z), t) : t;
  }

  /// The last steps of a product: alpha total + beta old.
  struct ending {
    factor alpha, beta;
    bool alpha_is_complex, beta_is_complex, has_beta;
  };

  SPANWISE_SIMD_INLINE ending ending_of(T alpha, T beta) {
    return {factor_of(alpha), factor_of(beta), imaginary_part(alpha) != 0,
            imaginary_part(beta) != 0, beta != T{}};
  }

  /// Writes `length` reals at `to`, or a whole vector if there is room for more.
  SPANWISE_SIMD_INLINE void finish(const ending& how, vector total, Real* to, std::int64_t length) {
    vector t = how.alpha_is_complex ? times(how.alpha, total) : times<false>(how.alpha, total);
    if (how.has_beta) {
      const vector old = reals::load(to, 1, length);
      t = how.beta_is_complex ? multiply_add(how.beta, old, t)
                              : multiply_add<false>(how.beta, old, t);
    }
    reals::store(to, 1, length, t);
  }

 private:
  using all_lanes = std::make_integer_sequence<int, reals::lanes>;

  template <int... Lane>
  SPANWISE_SIMD_INLINE mask numbered(std::integer_sequence<int, Lane...>) {
    return mask{Lane...};
  }

  template <int Flipped, int Set, int... Lane>
  SPANWISE_SIMD_INLINE vector shuffle(vector values, std::integer_sequence<int, Lane...>) {
    return __builtin_shufflevector(values, values, ((Lane | Set) ^ Flipped)...);
  }
};

}  // namespace spanwise::detail::cpu
