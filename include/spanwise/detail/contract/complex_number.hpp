// Complex numbers as kernels see them, and the contract's steps on one number, real or complex.
// nvcc and hipcc can include it.
#pragma once

#include <type_traits>

namespace spanwise::detail {

/// It has the layout of std::complex, whose arithmetic varies with the compiler and its flags.
template <class Real>
struct complex_number {
  Real re, im;

  friend constexpr bool operator==(const complex_number&, const complex_number&) = default;
  friend constexpr complex_number operator-(complex_number z) { return {-z.re, -z.im}; }
  friend constexpr complex_number operator+(complex_number z, complex_number w) {
    return {z.re + w.re, z.im + w.im};
  }
};

template <class T>
struct part_of_number {
  using type = T;
};
template <class Real>
struct part_of_number<complex_number<Real>> {
  using type = Real;
};

/// The type of a real or an imaginary part. A real type is its own.
template <class T>
using part_t = typename part_of_number<std::remove_const_t<T>>::type;

template <class T>
inline constexpr bool is_complex = !std::is_same_v<std::remove_const_t<T>, part_t<T>>;

template <class T>
inline constexpr int part_count = is_complex<T> ? 2 : 1;

/// Complex numbers as twice as many reals, and reals as they are.
template <class T>
auto* as_parts(T* numbers) {
  using part = std::conditional_t<std::is_const_v<T>, const part_t<T>, part_t<T>>;
  return reinterpret_cast<part*>(numbers);  // Sound: a complex number is two adjacent parts.
}

// These are forced inline so that they get the caller's instruction set.
#ifdef __CUDACC__
#define SPANWISE_DETAIL_ARITHMETIC __host__ __device__ __attribute__((always_inline)) inline
#else
#define SPANWISE_DETAIL_ARITHMETIC __attribute__((always_inline)) inline
#endif

/// A real type drops `im`.
template <class T>
SPANWISE_DETAIL_ARITHMETIC constexpr T number_from(part_t<T> re,
                                                   [[maybe_unused]] part_t<T> im = 0) {
  if constexpr (is_complex<T>) {
    return {re, im};
  } else {
    return re;
  }
}

template <class T>
SPANWISE_DETAIL_ARITHMETIC constexpr part_t<T> real_part(T z) {
  if constexpr (is_complex<T>) {
    return z.re;
  } else {
    return z;
  }
}

template <class T>
SPANWISE_DETAIL_ARITHMETIC constexpr part_t<T> imaginary_part([[maybe_unused]] T z) {
  if constexpr (is_complex<T>) {
    return z.im;
  } else {
    return 0;
  }
}

template <class T>
SPANWISE_DETAIL_ARITHMETIC constexpr T conjugate_if(bool conjugates, T z) {
  return conjugates ? number_from<T>(real_part(z), -imaginary_part(z)) : z;
}

/// s z + t.
SPANWISE_DETAIL_ARITHMETIC double multiply_add(double s, double z, double t) {
  return __builtin_fma(s, z, t);
}
SPANWISE_DETAIL_ARITHMETIC float multiply_add(float s, float z, float t) {
  return __builtin_fmaf(s, z, t);
}
template <class Real>
SPANWISE_DETAIL_ARITHMETIC complex_number<Real> multiply_add(Real s, complex_number<Real> z,
                                                             complex_number<Real> t) {
  return {multiply_add(s, z.re, t.re), multiply_add(s, z.im, t.im)};
}
template <class Real>
SPANWISE_DETAIL_ARITHMETIC complex_number<Real> multiply_add(complex_number<Real> s,
                                                             complex_number<Real> z,
                                                             complex_number<Real> t) {
  return multiply_add(s.im, complex_number<Real>{-z.im, z.re}, multiply_add(s.re, z, t));
}

/// s z, where `s` is of z's type or real.
template <class Factor, class T>
SPANWISE_DETAIL_ARITHMETIC T times(Factor s, T z) {
  if constexpr (is_complex<Factor>) {
    return multiply_add(s.im, T{-z.im, z.re}, times(s.re, z));
  } else if constexpr (is_complex<T>) {
    return {s * z.re, s * z.im};
  } else {
    return s * z;
  }
}

// An alpha or beta with no imaginary part acts as a real number. So multiplying by 1 changes
// nothing, where 0 times an infinite part would make a NaN.

template <class T>
SPANWISE_DETAIL_ARITHMETIC T scaled(T alpha, T z) {
  return imaginary_part(alpha) == 0 ? times(real_part(alpha), z) : times(alpha, z);
}

template <class T>
SPANWISE_DETAIL_ARITHMETIC T add_scaled(T alpha, T z, T t) {
  return imaginary_part(alpha) == 0 ? multiply_add(real_part(alpha), z, t)
                                    : multiply_add(alpha, z, t);
}

/// Divides by one number many times. A complex one is scaled by its larger part, as in Smith's
/// method, so that no square can overflow.
template <class T>
struct divisor {
  T turn;  ///< Makes the number real. Unused if it is real already.
  part_t<T> length;

  SPANWISE_DETAIL_ARITHMETIC static divisor of(T d) {
    if constexpr (is_complex<T>) {
      const bool is_flat = (d.re < 0 ? -d.re : d.re) >= (d.im < 0 ? -d.im : d.im);
      const part_t<T> large = is_flat ? d.re : d.im, small = is_flat ? d.im : d.re;
      const part_t<T> ratio = small / large;
      return {is_flat ? T{1, -ratio} : T{ratio, -1}, multiply_add(small, ratio, large)};
    } else {
      return {1, d};
    }
  }

  SPANWISE_DETAIL_ARITHMETIC T divide(T z) const {
    if constexpr (is_complex<T>) {
      const T turned = times(turn, z);
      return {turned.re / length, turned.im / length};
    } else {
      return z / length;
    }
  }
};

}  // namespace spanwise::detail
