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
  SPANWISE_SIMD_TARGET static void add_multiple(std::int64_t n, T s, input x, output y) {
    const auto factor = ops::factor_of(s);
    const std::int64_t whole = in_vectors(n, x, y);
#pragma GCC unroll 4
    for (std::int64_t i = 0; i < whole; i += ops::count)
      store(y, i, ops::multiply_add(factor, load(x, i), load(y, i)));
#pragma GCC unroll 2
    for (std::int64_t i = whole; i < n; ++i) y[i] = multiply_add(s, x[i], y[i]);
  }

  /// `Swapped` makes the line's own factor the second of each product.
  template <bool Swapped>
  SPANWISE_SIMD_TARGET static void update_lines(const line_update<T>& update, std::int64_t first,
                                                std::int64_t end) {
    (update.terms == 1 ? add_terms<Swapped, 1> : add_terms<Swapped, 2>)(update, first, end);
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
  template <bool Swapped, int Terms>
  SPANWISE_SIMD_TARGET static void add_terms(const line_update<T>& update, std::int64_t first,
                                             std::int64_t end) {
    const stored_lines<T> a = update.a;
    const std::int64_t pitch = update.pitch;
    for (std::int64_t j = first; j < end; ++j) {
      const std::int64_t line = update.first_line + j, low = std::max(a.first(line), update.low);
      const std::int64_t n = std::min(a.end(line), update.high) - low;
      if (!update.is_used[j] || n <= 0) continue;
      const T* const x = update.of_positions + (low - update.low);
      T* const y = a.origin(line) + low;
      const T s[] = {update.of_lines[j], update.of_lines[(Terms - 1) * pitch + j]};
      std::int64_t i = 0;
#pragma GCC unroll 2
      for (; i + ops::count <= n; i += ops::count) {
        vector sum = ops::load(as_parts(y + i));
#pragma GCC unroll 2
        for (int t = 0; t < Terms; ++t)
          sum = add_product<Swapped>(s[t], ops::load(as_parts(x + t * pitch + i)), sum);
        ops::store(as_parts(y + i), sum);
      }
      SPANWISE_SCALAR_LOOP
      for (; i < n; ++i) {
        T sum = y[i];
#pragma GCC unroll 2
        for (int t = 0; t < Terms; ++t) {
          const T z = x[t * pitch + i];
          sum = Swapped ? multiply_add(z, s[t], sum) : multiply_add(s[t], z, sum);
        }
        y[i] = sum;
      }
    }
  }

  template <bool Swapped>
  SPANWISE_SIMD_INLINE vector add_product(T s, vector z, vector t) {
    if constexpr (Swapped) {
      return Isa::fma(ops::imaginary_parts(z), ops::alternate(-s.im, s.re),
                      Isa::fma(ops::real_parts(z), ops::alternate(s.re, s.im), t));
    } else {
      return ops::multiply_add(ops::factor_of(s), z, t);
    }
  }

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
