// The kernels in which each element is computed alone. Vectors take what is contiguous, and a
// scalar loop with the same steps takes the rest.
#pragma once

#include "native/blas/cpu/blas_kernels.hpp"
#include "native/blas/cpu/simd_numbers.hpp"

namespace spanwise::detail::cpu {

template <class Isa, class T>
class element_loops {
  using ops = simd_numbers<Isa, T>;
  using vector = typename ops::vector;
  using Real = part_t<T>;
  using input = strided_vector<const T>;
  using output = strided_vector<T>;

 public:
  template <bool Swapped>
  SPANWISE_SIMD_TARGET static void add_multiple(std::int64_t n, T s, input x, output y) {
    const auto factor = ops::factor_of(s);
    const vector plain = ops::alternate(real_part(s), imaginary_part(s));
    const vector turned = ops::alternate(-imaginary_part(s), real_part(s));
    const std::int64_t whole = in_vectors(n, x, y);
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < whole; i += ops::count) {
      const vector z = load(x, i), t = load(y, i);
      store(y, i,
            Swapped
                ? Isa::fma(ops::imaginary_parts(z), turned, Isa::fma(ops::real_parts(z), plain, t))
                : ops::multiply_add(factor, z, t));
    }
#pragma GCC unroll 2
    for (std::int64_t i = whole; i < n; ++i)
      y[i] = Swapped ? multiply_add(x[i], s, y[i]) : multiply_add(s, x[i], y[i]);
  }

  SPANWISE_SIMD_TARGET static void finish(std::int64_t n, T alpha, input x, T beta, output y) {
    const auto ending = ops::ending_of(alpha, beta);
    const std::int64_t whole = in_vectors(n, x, y);
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < whole; i += ops::count)
      ops::finish(ending, load(x, i), as_parts(y.data + i), ops::lanes);
    SPANWISE_SCALAR_LOOP
    for (std::int64_t i = whole; i < n; ++i) {
      const T t = scaled(alpha, x[i]);
      y[i] = ending.has_beta ? add_scaled(beta, y[i], t) : t;
    }
  }

  SPANWISE_SIMD_TARGET static void swap(std::int64_t n, output x, output y) {
    const std::int64_t whole = in_vectors(n, x, y);
#pragma GCC unroll 2
    for (std::int64_t i = 0; i < whole; i += ops::count) {
      const vector old_x = load(x, i), old_y = load(y, i);
      store(x, i, old_y);
      store(y, i, old_x);
    }
    SPANWISE_SCALAR_LOOP
    for (std::int64_t i = whole; i < n; ++i) std::swap(x[i], y[i]);
  }

  SPANWISE_SIMD_TARGET static void transform(std::int64_t n, const Real* h, output x, output y) {
    const Real xx = h[0], xy = h[1], yx = h[2], yy = h[3];
    const std::int64_t whole = in_vectors(n, x, y);
#pragma GCC unroll 2
    for (std::int64_t i = 0; i < whole; i += ops::count) {
      const vector old_x = load(x, i), old_y = load(y, i);
      store(y, i, Isa::fma(ops::broadcast(yy), old_y, yx * old_x));
      store(x, i, Isa::fma(ops::broadcast(xx), old_x, xy * old_y));
    }
    SPANWISE_SCALAR_LOOP
    for (std::int64_t i = whole; i < n; ++i) {
      const T old_x = x[i], old_y = y[i];
      y[i] = multiply_add(yy, old_y, times(yx, old_x));
      x[i] = multiply_add(xx, old_x, times(xy, old_y));
    }
  }

 private:
  /// Vectors that overlap in part take the scalar loop, where no vector's width can show.
  SPANWISE_SIMD_INLINE std::int64_t in_vectors(std::int64_t n, input x, input y) {
    // Sound: the integers are only compared.
    const std::intptr_t apart =
        reinterpret_cast<std::intptr_t>(x.data) - reinterpret_cast<std::intptr_t>(y.data);
    const bool are_close = apart != 0 && apart > -max_vector_bytes && apart < max_vector_bytes;
    return x.step == 1 && y.step == 1 && !are_close ? n & -ops::count : 0;
  }
  SPANWISE_SIMD_INLINE vector load(input x, std::int64_t i) {
    return ops::load(as_parts(x.data + i));
  }
  SPANWISE_SIMD_INLINE void store(output x, std::int64_t i, vector values) {
    ops::store(as_parts(x.data + i), values);
  }
};

}  // namespace spanwise::detail::cpu
