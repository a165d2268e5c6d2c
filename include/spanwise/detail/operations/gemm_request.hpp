// Checks the types of a GEMM call and erases them, so that the rest is compiled once.
#pragma once

#include <spanwise/detail/contract/element_type.hpp>
#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/float16.hpp>

namespace spanwise {

/// What is promised about a product's bits; see docs/numerics.md.
enum class gemm_tier {
  exact,   ///< The same on every back end and path.
  tensor,  ///< For bf16 and f16. Uses matrix units if there are any; the same within a GPU family.
};

/// The answer of `query_gemm`.
struct gemm_choice {
  const char* kernel_name;  ///< Lives as long as the library.
  gemm_tier tier;           ///< `exact` where the tensor tier has no matrix units to run on.
  bool is_native;
};

namespace detail {

enum class gemm_path { best, portable, native };

template <gemm_path Path>
struct path_tag {};

using default_path = path_tag<SPANWISE_NATIVE ? gemm_path::best : gemm_path::portable>;

struct gemm_request {
  const char* name;
  element_type input, output;
  footprint a, b, c;  ///< Of rank 2, or of rank 3 with the batch first.
  footprint bias;     ///< Of rank 1, or of rank 0 for none.
  double alpha, beta;
  gemm_tier tier;
  gemm_path path;
};

SPANWISE_API void run_gemm(const queue& where, const gemm_request& request);
SPANWISE_API gemm_choice choose_gemm(const queue& where, const gemm_request& request);

template <class Argument>
using value_of = typename decltype(as_part(std::declval<Argument&>()))::value_type;

template <class Argument>
using real_of = std::conditional_t<std::is_same_v<value_of<Argument>, double>, double, float>;

template <class T>
inline constexpr bool is_16_bit = std::is_same_v<T, bf16> || std::is_same_v<T, f16>;

template <class T>
inline constexpr element_type element_type_of = std::is_same_v<T, double>  ? element_type::f64
                                                : std::is_same_v<T, float> ? element_type::f32
                                                : std::is_same_v<T, bf16>  ? element_type::bf16
                                                                           : element_type::f16;

template <class Real>
struct optional_bias {
  optional_bias() = default;

  template <class Values>
    requires is_memory<const Values>
  optional_bias(const Values& values) : given(true) {
    constexpr bool fits = std::is_convertible_v<decltype(as_part(values)), part_of<const Real>>;
    static_assert(fits,
                  "spanwise: a bias is one row of adjacent floats (doubles for double inputs)");
    if constexpr (fits) part = as_part(values);
  }

  part_of<const Real> part;
  bool given = false;
};

template <class T, int Rank, class Layout>
auto swap_matrix_axes(const part_of<T, Rank, Layout>& matrices) {
  static_assert(Rank == 2 || Rank == 3,
                "spanwise: a matrix has rank 2, and a batch of them rank 3");
  mapping<Rank, layout_stride> swapped;
  for (int axis = 0; axis < Rank; ++axis) {
    const int from = axis < Rank - 2 ? axis : 2 * Rank - 3 - axis;
    swapped.extents[axis] = matrices.extent(from);
    swapped.strides[axis] = matrices.stride(from);
  }
  return internals::remap(matrices, 0, swapped);
}

struct gemm_names {
  const char *operation, *a, *b, *c;
};

template <class A, class B, class C, class Options, gemm_path Path>
gemm_request request_gemm(const gemm_names& names, const A& a, const B& b, const C& c,
                          const Options& options, path_tag<Path>) {
  using input = typename A::value_type;
  using output = typename C::value_type;
  static_assert(
      SPANWISE_NATIVE || Path != gemm_path::native,
      "spanwise: this build has no native kernels; use sw::portable or SPANWISE_NATIVE=ON");
  static_assert(std::is_same_v<input, typename B::value_type> &&
                    (std::is_same_v<input, real_of<A>> || is_16_bit<input>),
                "spanwise: a product's inputs must both be double, float, bf16 or f16");
  static_assert(std::is_same_v<output, input> || std::is_same_v<output, real_of<A>>,
                "spanwise: a product's output has its inputs' type, or float for bf16 and f16");
  static_assert(!std::is_const_v<typename C::element_type>,
                "spanwise: a product's output must not be const");
  static_assert(
      A::rank >= 2 && B::rank >= 2 && A::rank <= C::rank && B::rank <= C::rank && C::rank <= 3,
      "spanwise: a matrix has rank 2, and a batch rank 3; a batch in needs a batch out");
  return {names.operation,
          element_type_of<input>,
          element_type_of<output>,
          footprint_of(a, use::read, names.a),
          footprint_of(b, use::read, names.b),
          footprint_of(c, use::update, names.c),
          options.bias.given ? footprint_of(options.bias.part, use::read, "bias") : footprint{},
          options.alpha,
          options.beta,
          options.tier,
          Path};
}

}  // namespace detail
}  // namespace spanwise
