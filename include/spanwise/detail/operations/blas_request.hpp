// Checks the types of a call of blas.hpp and erases them, so that the rest is compiled once.
#pragma once

#include <spanwise/blas/options.hpp>
#include <spanwise/detail/collectives/single_value.hpp>

namespace spanwise::detail {

enum class blas_routine { dot, nrm2, axpy, gemv, ger, syrk, herk, trmm, trsm };

struct blas_request {
  const char* name;
  blas_routine routine;
  element_type type;
  /// The inputs in the order of the call, and then the output. A missing input has rank 0.
  footprint operands[3];
  bool conjugates[2];
  complex_number<double> alpha{1, 0}, beta{};
  triangle part = triangle::lower;
  bool has_unit_diagonal = false, on_right = false;
};

SPANWISE_API void run_blas(const queue& where, const blas_request& request);

/// The real type of an argument's elements, or of their parts.
template <class Argument>
using part_type_of = part_t<stored_t<value_of<Argument>>>;

/// Keeps an argument's memory alive until the call returns.
template <class Part>
struct blas_operand {
  Part part;
  const char* name;
  bool is_conjugated = false;
};

/// `Value` is the element type of the call's first argument.
template <class Value, int Rank, bool MayConjugate = false, class Argument>
auto blas_input(Argument& given, const char* name) {
  using part = decltype(operand_of(given));
  constexpr bool conjugates = is_conjugated<std::remove_const_t<Argument>>;
  static_assert(blas_elements::has<stored_t<Value>> &&
                    std::is_same_v<stored_t<Value>, stored_t<typename part::value_type>>,
                "spanwise: a BLAS routine's arguments must all be double, all float, or all "
                "complex numbers of one of those");
  static_assert(part::rank == Rank,
                "spanwise: a BLAS routine's vectors have rank 1, and its matrices rank 2");
  static_assert(MayConjugate || !conjugates, "spanwise: this argument cannot be conjugated");
  return blas_operand<part>{operand_of(given), name, conjugates};
}

template <class Value, int Rank, class Argument>
auto blas_output(Argument&& given, const char* name) {
  auto operand = blas_input<Value, Rank>(given, name);
  static_assert(!std::is_const_v<typename decltype(operand.part)::element_type>,
                "spanwise: a BLAS routine's output must not be const");
  return operand;
}

/// `options` is a request whose operands are still to be filled in.
template <class First, class Second, class Output>
void call_blas(const queue& where, blas_request options, const blas_operand<First>& first,
               const Second& second, const blas_operand<Output>& out) {
  using stored = stored_t<typename First::value_type>;
  options.type = element_type_of<std::conditional_t<blas_elements::has<stored>, stored, float>>;
  options.operands[0] = footprint_of(first.part, use::read, first.name);
  options.conjugates[0] = first.is_conjugated;
  if constexpr (!std::is_same_v<Second, nothing>) {
    options.operands[1] = footprint_of(second.part, use::read, second.name);
    options.conjugates[1] = second.is_conjugated;
  }
  options.operands[2] = footprint_of(out.part, use::update, out.name);
  run_blas(where, options);
}

inline blas_request blas_call(const char* name, blas_routine routine,
                              complex_number<double> alpha = {1, 0},
                              complex_number<double> beta = {}, triangle part = triangle::lower,
                              bool has_unit_diagonal = false, bool on_right = false) {
  return {name, routine, {}, {}, {}, alpha, beta, part, has_unit_diagonal, on_right};
}

template <class A, class C, class Options>
void update_triangle(const queue& where, const char* name, blas_routine routine, triangle part,
                     const A& a, C&& c, const Options& options) {
  call_blas(
      where,
      blas_call(name, routine, parts_of_factor(options.alpha), parts_of_factor(options.beta), part),
      blas_input<value_of<A>, 2, true>(a, "a"), nothing{}, blas_output<value_of<A>, 2>(c, "c"));
}

template <class A, class B, class Options>
void use_triangle(const queue& where, const char* name, blas_routine routine, triangle part,
                  const A& a, B&& b, const Options& options) {
  call_blas(where,
            blas_call(name, routine, parts_of_factor(options.alpha), {}, part,
                      options.unit_diagonal, options.on_right),
            blas_input<value_of<A>, 2, true>(a, "a"), nothing{},
            blas_output<value_of<A>, 2>(b, "b"));
}

}  // namespace spanwise::detail
