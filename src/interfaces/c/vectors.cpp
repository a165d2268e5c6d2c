// The C interface's reductions and conversions.
#include "src/operations/blas/vectors.hpp"

#include "src/interfaces/c/support.hpp"

using namespace spanwise;
using namespace spanwise::detail;

namespace {

typed_vector vector_from(const c_arguments& arguments, const spanwise_vector* given,
                         const char* name, use purpose = use::read) {
  return {arguments.footprint_of(given, purpose, name), arguments.type_of(given->type, name)};
}

spanwise_status reduce_to(const c_arguments& arguments, vector_reduction kind,
                          const spanwise_queue* queue, const spanwise_vector* x, double* result) {
  return with_status([&] {
    const spanwise::queue& where = arguments.queue_of(queue);
    const typed_vector values = vector_from(arguments, x, "x");
    double& stored = arguments.required(result, "result");
    stored = run_reduction(where, arguments.function, kind, values);
  });
}

}  // namespace

spanwise_status spanwise_sum(const spanwise_queue* queue, const spanwise_vector* x,
                             double* result) {
  return reduce_to({__func__}, vector_reduction::sum, queue, x, result);
}

spanwise_status spanwise_reproducible_sum(const spanwise_queue* queue, const spanwise_vector* x,
                                          double* result) {
  return reduce_to({__func__}, vector_reduction::reproducible_sum, queue, x, result);
}

spanwise_status spanwise_min(const spanwise_queue* queue, const spanwise_vector* x,
                             double* result) {
  return reduce_to({__func__}, vector_reduction::minimum, queue, x, result);
}

spanwise_status spanwise_max(const spanwise_queue* queue, const spanwise_vector* x,
                             double* result) {
  return reduce_to({__func__}, vector_reduction::maximum, queue, x, result);
}

spanwise_status spanwise_dot(const spanwise_queue* queue, const spanwise_vector* x,
                             const spanwise_vector* y, double* result) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    const spanwise::queue& where = arguments.queue_of(queue);
    const typed_vector left = vector_from(arguments, x, "x");
    double& stored = arguments.required(result, "result");
    stored = run_dot(where, arguments.function, left, vector_from(arguments, y, "y"));
  });
}

spanwise_status spanwise_convert(const spanwise_queue* queue, const spanwise_vector* from,
                                 const spanwise_vector* to) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    const spanwise::queue& where = arguments.queue_of(queue);
    const typed_vector source = vector_from(arguments, from, "from");
    run_conversion(where, arguments.function, source,
                   vector_from(arguments, to, "to", use::overwrite));
  });
}
