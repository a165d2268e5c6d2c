// Checks the types of a GEMM call and erases them, so that the rest is compiled once.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>
#include <spanwise/detail/operations/element_table.hpp>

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

/// An input that GEMM does not take counts as float here, so that `request_gemm` gives the message.
template <class Argument, class Value = value_of<Argument>>
using real_of = arithmetic_t<std::conditional_t<gemm_elements::has<Value>, Value, float>>;

template <class Real>
struct optional_bias {
  optional_bias() = default;

  template <class Values>
    requires requires(const Values& values) { as_part(values); }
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
  constexpr bool takes_inputs =
      std::is_same_v<input, typename B::value_type> && gemm_elements::has<input>;
  constexpr bool takes_output = std::is_same_v<output, input> || std::is_same_v<output, real_of<A>>;
  static_assert(takes_inputs,
                "spanwise: a product's inputs must both be double, float, bf16 or f16");
  static_assert(takes_output,
                "spanwise: a product's output has its inputs' type, or float for bf16 and f16");
  static_assert(!std::is_const_v<typename C::element_type>,
                "spanwise: a product's output must not be const");
  static_assert(
      A::rank >= 2 && B::rank >= 2 && A::rank <= C::rank && B::rank <= C::rank && C::rank <= 3,
      "spanwise: a matrix has rank 2, and a batch rank 3; a batch in needs a batch out");
  if constexpr (takes_inputs && takes_output)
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
