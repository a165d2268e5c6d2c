// Vector loads, stores and transposes, written once for every instruction set.
//
// An instruction set's header, which a source includes first, defines SPANWISE_SIMD_TARGET as the
// attribute that enables its instructions.
// A compiler flag would also reach the standard library's inline functions, and the linker could
// then hand that copy to a processor that cannot run it.
//
// `Isa` is that header's struct, with `vector_bytes`, `fma` for both vector
// types, and `load_f16` and `store_f16`. If it has masks, `load_words` and `store_words` move the
// first few 32-bit words of a vector and touch no other memory; `load_words` fills the rest with
// ones. `load_where` reads the words that a mask chooses, and fills the rest with zeros.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include <spanwise/float16.hpp>

#define SPANWISE_SIMD_INLINE SPANWISE_SIMD_TARGET __attribute__((always_inline)) static inline

// Before a loop that is short or strided, where vectorising would only add code.
#ifdef __clang__
#define SPANWISE_SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
#else
#define SPANWISE_SCALAR_LOOP
#endif

namespace spanwise::detail::cpu {

template <class T, int Lanes>
struct vector_of {
  // GCC 12 drops the attribute from an alias declaration of a dependent type.
  typedef T type __attribute__((vector_size(Lanes * sizeof(T))));
};

template <class Isa, class Real>
struct simd {
  static constexpr int lanes = Isa::vector_bytes / static_cast<int>(sizeof(Real));
  using vector = typename vector_of<Real, lanes>::type;

  /// Subtracting +0 keeps every value, -0 included, and compiles to nothing.
  SPANWISE_SIMD_INLINE vector broadcast(Real value) { return value - vector{}; }

  template <class T>
  SPANWISE_SIMD_INLINE vector load(const T* from) {
    if constexpr (std::is_same_v<T, f16>) {
      return Isa::load_f16(from);
    } else if constexpr (std::is_same_v<T, bf16>) {
      half_words narrow;
      std::memcpy(&narrow, from, sizeof narrow);
      return __builtin_bit_cast(vector, __builtin_convertvector(narrow, words) << 16);
    } else {
      vector values;
      std::memcpy(&values, from, sizeof values);
      return values;
    }
  }

  template <class T>
  SPANWISE_SIMD_INLINE void store(T* to, vector values) {
    if constexpr (std::is_same_v<T, f16>) {
      Isa::store_f16(to, values);
    } else if constexpr (std::is_same_v<T, bf16>) {
      const auto bits = __builtin_bit_cast(words, values);
      const words upper = bits >> 16;
      const words rounded = (bits + 0x7fff + (upper & 1)) >> 16;
      const auto narrow = __builtin_convertvector(
          (bits & ~float_sign) > float_infinity ? upper | 0x40 : rounded, half_words);
      std::memcpy(static_cast<void*>(to), &narrow, sizeof narrow);
    } else {
      std::memcpy(to, &values, sizeof values);
    }
  }

  /// Reads `count` values, or a whole vector if there are more. The other lanes have every bit set,
  /// which is a quiet NaN in each type. That raises no flag, as zero times infinity would.
  template <class T>
  SPANWISE_SIMD_INLINE vector load(const T* from, std::int64_t stride, std::int64_t count) {
    if (stride == 1 && count >= lanes) return load(from);
    if constexpr (can_mask<T>) {
      if (stride == 1) return __builtin_bit_cast(vector, Isa::load_words(from, words_in(count)));
    }
    return gather(from, stride, count);
  }

  /// Writes `count` values, or the whole vector if there is room for more.
  template <class T>
  SPANWISE_SIMD_INLINE void store(T* to, std::int64_t stride, std::int64_t count, vector values) {
    if (stride == 1 && count >= lanes) return store(to, values);
    if constexpr (can_mask<T>) {
      if (stride == 1)
        return Isa::store_words(to, words_in(count), __builtin_bit_cast(floats, values));
    }
    scatter(to, stride, count, values);
  }

  /// Transposes a square by swapping the off-diagonal quarters of ever smaller squares.
  template <int Half = lanes / 2>
  SPANWISE_SIMD_INLINE void transpose(vector (&rows)[lanes]) {
#pragma GCC unroll 16
    for (int i = 0; i < lanes; ++i) {
      if ((i & Half) == 0) {
        swap_quarters<Half>(rows[i], rows[i | Half], std::make_integer_sequence<int, lanes>{});
      }
    }
    if constexpr (Half > 1) transpose<Half / 2>(rows);
  }

 private:
  using words = typename vector_of<std::uint32_t, lanes>::type;
  using half_words = typename vector_of<std::uint16_t, lanes>::type;
  using floats = typename vector_of<float, Isa::vector_bytes / 4>::type;

  template <class T>
  static constexpr bool can_mask = std::is_same_v<T, Real> && requires { &Isa::load_words; };

  static constexpr int words_in(std::int64_t count) {
    return static_cast<int>(count) * static_cast<int>(sizeof(Real) / 4);
  }

  template <class T>
  SPANWISE_SIMD_TARGET __attribute__((noinline)) static vector gather(const T* from,
                                                                      std::int64_t stride,
                                                                      std::int64_t count) {
    T values[lanes];
    std::memset(static_cast<void*>(values), 0xff, sizeof values);
    for (int i = 0; i < lanes && i < count; ++i) values[i] = from[i * stride];
    return load(values);
  }

  template <class T>
  SPANWISE_SIMD_TARGET __attribute__((noinline)) static void scatter(T* to, std::int64_t stride,
                                                                     std::int64_t count,
                                                                     vector values) {
    T narrow[lanes];
    store(narrow, values);
    for (int i = 0; i < lanes && i < count; ++i) to[i * stride] = narrow[i];
  }

  template <int Half, int... Lane>
  SPANWISE_SIMD_INLINE void swap_quarters(vector& top, vector& bottom,
                                          std::integer_sequence<int, Lane...>) {
    const vector left =
        __builtin_shufflevector(top, bottom, ((Lane & Half) ? Lane - Half + lanes : Lane)...);
    bottom = __builtin_shufflevector(top, bottom, ((Lane & Half) ? Lane + lanes : Lane + Half)...);
    top = left;
  }
};

}  // namespace spanwise::detail::cpu
