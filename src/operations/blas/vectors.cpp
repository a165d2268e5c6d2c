#include "src/operations/blas/vectors.hpp"

#include <spanwise/detail/contract/ieee_mode.hpp>

namespace spanwise::detail {
namespace {

void require_reducible(const char* name, const typed_vector& x) {
  if (!reduced_elements::contains(x.type))
    refuse(errc::invalid_argument, name, ": x is ", name_of(x.type), "; it must be f64 or f32");
}

}  // namespace

double run_reduction(const queue& where, const char* name, vector_reduction kind,
                     const typed_vector& x) {
  require_reducible(name, x);
  const ieee_mode mode;  // Widening a subnormal result must keep it.
  return portable_kernels::reduce_vector(where, name, kind, x);
}

double run_dot(const queue& where, const char* name, const typed_vector& x, const typed_vector& y) {
  require_reducible(name, x);
  if (y.type != x.type)
    refuse(errc::invalid_argument, name, ": y is ", name_of(y.type),
           ", but the other arguments need ", name_of(x.type));
  const ieee_mode mode;
  return portable_kernels::dot_vectors(where, name, x, y);
}

void run_conversion(const queue& where, const char* name, const typed_vector& from,
                    const typed_vector& to) {
  if (from.type == to.type || !f32_or_narrower::contains(from.type) ||
      !f32_or_narrower::contains(to.type))
    refuse(errc::invalid_argument, name, ": from is ", name_of(from.type), " and to is ",
           name_of(to.type), "; they must be two of f32, bf16 and f16");
  portable_kernels::convert_vector(where, from, to);
}

}  // namespace spanwise::detail
