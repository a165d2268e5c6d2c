// What libspanwise does for the BLAS library, which finds it with dlsym.
#pragma once

#include <spanwise/spanwise.h>

namespace spanwise::detail::blas {

struct gpu_service {
  /// Of the library that has it. The rest may differ between versions.
  const char* version;
  decltype(spanwise_last_error)* last_error;
  decltype(spanwise_queue_create)* create_queue;
  decltype(spanwise_complex_gemm)* gemm;
  /// Tells the program's warning handler, or fails in strict mode.
  spanwise_status (*fall_back)(const char* slower_way, const char* cause);
};

inline constexpr const char* gpu_service_symbol = "spanwise_detail_gpu_service";

}  // namespace spanwise::detail::blas
