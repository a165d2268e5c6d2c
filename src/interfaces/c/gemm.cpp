// The C interface's GEMM.
#include <spanwise/gemm.hpp>

#include "src/interfaces/c/support.hpp"

using namespace spanwise;
using namespace spanwise::detail;

static_assert(SPANWISE_F16 == static_cast<int>(element_type::f16) &&
              SPANWISE_C64 == static_cast<int>(element_type::c64) &&
              SPANWISE_C32 == static_cast<int>(element_type::c32) &&
              SPANWISE_TIER_TENSOR == static_cast<int>(gemm_tier::tensor) &&
              SPANWISE_PATH_NATIVE == static_cast<int>(kernel_path::native));

namespace {

gemm_request request_from(const c_arguments& arguments, double alpha, const spanwise_matrix* a,
                          const spanwise_matrix* b, double beta, const spanwise_matrix* c,
                          const spanwise_gemm_options* given_options) {
  const auto options = given_options != nullptr ? *given_options : spanwise_gemm_options{};
  gemm_request request{
      arguments.function,
      arguments.type_of(arguments.required(a, "a").type, "a"),
      arguments.type_of(arguments.required(c, "c").type, "c"),
      arguments.footprint_of(a, use::read, "a"),
      arguments.footprint_of(b, use::read, "b"),
      arguments.footprint_of(c, use::update, "c"),
      {},
      {alpha, 0},
      {beta, 0},
      arguments.enumerator(options.tier, gemm_tier::tensor, "options", "->tier"),
      arguments.enumerator(options.path, kernel_path::native, "options", "->path")};
  arguments.require_type(b->type, "b", request.input);
  if (options.bias != nullptr) {
    request.bias = arguments.footprint_of(options.bias, use::read, "bias");
    arguments.require_type(options.bias->type, "bias", arithmetic_type_of(request.input));
    if (options.bias->stride != 1)
      refuse(errc::invalid_argument, arguments.function, ": bias has stride ", options.bias->stride,
             "; it must be 1");
  }
  return request;
}

}  // namespace

spanwise_status spanwise_gemm(const spanwise_queue* queue, double alpha, const spanwise_matrix* a,
                              const spanwise_matrix* b, double beta, const spanwise_matrix* c,
                              const spanwise_gemm_options* options) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    run_gemm(arguments.queue_of(queue), request_from(arguments, alpha, a, b, beta, c, options));
  });
}

spanwise_status spanwise_complex_gemm(const spanwise_queue* queue, spanwise_complex alpha,
                                      const spanwise_matrix* a, int32_t conjugate_a,
                                      const spanwise_matrix* b, int32_t conjugate_b,
                                      spanwise_complex beta, const spanwise_matrix* c,
                                      const spanwise_gemm_options* options) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    gemm_request request = request_from(arguments, alpha.re, a, b, beta.re, c, options);
    request.alpha.im = alpha.im, request.beta.im = beta.im;
    request.conjugates_a = conjugate_a != 0, request.conjugates_b = conjugate_b != 0;
    run_gemm(arguments.queue_of(queue), request);
  });
}

spanwise_status spanwise_query_gemm(const spanwise_queue* queue, double alpha,
                                    const spanwise_matrix* a, const spanwise_matrix* b, double beta,
                                    const spanwise_matrix* c, const spanwise_gemm_options* options,
                                    spanwise_gemm_choice* choice) {
  const c_arguments arguments{__func__};
  return with_status([&] {
    const gemm_choice chosen = choose_gemm(arguments.queue_of(queue),
                                           request_from(arguments, alpha, a, b, beta, c, options));
    arguments.required(choice, "choice") = {
        chosen.kernel_name, static_cast<spanwise_tier>(chosen.tier),
        chosen.is_native ? SPANWISE_PATH_NATIVE : SPANWISE_PATH_PORTABLE};
  });
}
