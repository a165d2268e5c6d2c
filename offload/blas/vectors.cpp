#include "offload/blas/vectors.hpp"

#include <spanwise/convert.hpp>
#include <spanwise/reduce.hpp>
#include <spanwise/reproducible_sum.hpp>

namespace spanwise::detail::portable_kernels {
namespace {

template <class T>
part_of<T, 1, layout_stride> part_from(const typed_vector& x) {
  return internals::make<part_of<T, 1, layout_stride>>(
      location{x.memory.kind, nullptr, x.memory.foreign, 0},
      mapping<1, layout_stride>{{x.memory.extents[0]}, {x.memory.strides[0]}});
}

template <class Operator>
double reduce_with(const queue& q, const char* name, const Operator& op, const typed_vector& x) {
  return reduced_elements::visit(x.type, [&]<class Real>(Real total) -> double {
    launch(q, name, args(read(elements(part_from<const Real>(x))), reduce(op, total)),
           [](auto, auto value, auto so_far) { so_far.add(value); });
    return total;
  });
}

}  // namespace

double reduce_vector(const queue& q, const char* name, vector_reduction kind,
                     const typed_vector& x) {
  if (kind == vector_reduction::sum) return reduce_with(q, name, sum, x);
  if (kind == vector_reduction::minimum) return reduce_with(q, name, minimum, x);
  if (kind == vector_reduction::maximum) return reduce_with(q, name, maximum, x);
  return reduce_with(q, name, reproducible_sum, x);
}

double dot_vectors(const queue& q, const char* name, const typed_vector& x, const typed_vector& y) {
  return reduced_elements::visit(x.type, [&]<class Real>(Real total) -> double {
    launch(q, name,
           args(read(elements(part_from<const Real>(x))), read(elements(part_from<const Real>(y))),
                reduce(sum, total)),
           [](auto, Real a, Real b, auto so_far) { so_far += a * b; });
    return total;
  });
}

void convert_vector(const queue& q, const typed_vector& from, const typed_vector& to) {
  f32_or_narrower::visit(from.type, [&]<class From>(From) {
    f32_or_narrower::visit(to.type, [&]<class To>(To) {
      if constexpr (!std::is_same_v<From, To>)
        convert(q, part_from<const From>(from), part_from<To>(to));
    });
  });
}

}  // namespace spanwise::detail::portable_kernels
