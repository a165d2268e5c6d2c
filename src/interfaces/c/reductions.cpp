// The C interface's reductions.
#include <spanwise/detail/contract/ieee_mode.hpp>
#include <spanwise/reduce.hpp>
#include <spanwise/reproducible_sum.hpp>
#include <spanwise/splits.hpp>

#include "src/interfaces/c/support.hpp"

using namespace spanwise;
using namespace spanwise::detail;

namespace {

/// Calls `compute(queue, x as a part, total)` with a total of x's type, and stores that in
/// `result`.
template <class Compute>
spanwise_status reduce_in_own_type(const c_arguments& arguments, const spanwise_queue* queue,
                                   const spanwise_vector* x, double* result, Compute compute) {
  return with_status([&] {
    const ieee_mode mode;  // Widening a subnormal result must keep it.
    const spanwise::queue& where = arguments.queue_of(queue);
    const footprint values = arguments.footprint_of(x, use::read, "x");
    double& stored = arguments.required(result, "result");
    const auto run = [&]<class Real>(Real total) {
      compute(where, vector_part<const Real>(values), total);
      stored = total;
    };
    if (x->type == SPANWISE_F64) return run(double{});
    if (x->type == SPANWISE_F32) return run(float{});
    refuse(errc::invalid_argument, arguments.function, ": x is ",
           name_of(arguments.type_of(x->type, "x")), "; it must be f64 or f32");
  });
}

template <class Operator>
spanwise_status reduce_elements(const char* function, const Operator& op,
                                const spanwise_queue* queue, const spanwise_vector* x,
                                double* result) {
  return reduce_in_own_type({function}, queue, x, result,
                            [&](const spanwise::queue& where, const auto& values, auto& total) {
                              launch(where, function,
                                     args(read(elements(values)), reduce(op, total)),
                                     [](auto, auto value, auto so_far) { so_far.add(value); });
                            });
}

}  // namespace

spanwise_status spanwise_sum(const spanwise_queue* queue, const spanwise_vector* x,
                             double* result) {
  return reduce_elements(__func__, sum, queue, x, result);
}

spanwise_status spanwise_reproducible_sum(const spanwise_queue* queue, const spanwise_vector* x,
                                          double* result) {
  return reduce_elements(__func__, reproducible_sum, queue, x, result);
}

spanwise_status spanwise_min(const spanwise_queue* queue, const spanwise_vector* x,
                             double* result) {
  return reduce_elements(__func__, minimum, queue, x, result);
}

spanwise_status spanwise_max(const spanwise_queue* queue, const spanwise_vector* x,
                             double* result) {
  return reduce_elements(__func__, maximum, queue, x, result);
}

spanwise_status spanwise_dot(const spanwise_queue* queue, const spanwise_vector* x,
                             const spanwise_vector* y, double* result) {
  const c_arguments arguments{__func__};
  return reduce_in_own_type(
      arguments, queue, x, result,
      [&]<class Real>(const spanwise::queue& where, const auto& left, Real& total) {
        const auto right = vector_part<const Real>(arguments.footprint_of(y, use::read, "y"));
        arguments.require_type(y->type, "y", arguments.type_of(x->type, "x"));
        launch(where, arguments.function,
               args(read(elements(left)), read(elements(right)), reduce(sum, total)),
               [](auto, Real a, Real b, auto so_far) { so_far += a * b; });
      });
}
