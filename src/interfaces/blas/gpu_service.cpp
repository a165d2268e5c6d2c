// This file is part of libspanwise.
#include "src/interfaces/blas/gpu_service.hpp"

#include <spanwise/warnings.hpp>

#include "src/interfaces/c/support.hpp"

namespace spanwise::detail::blas {

extern "C" SPANWISE_API constinit const gpu_service spanwise_detail_gpu_service{
    SPANWISE_VERSION, spanwise_last_error, spanwise_queue_create, spanwise_complex_gemm,
    [](const char* slower_way, const char* cause) {
      return with_status([=] { fall_back_to(slower_way, {cause}); });
    }};

}  // namespace spanwise::detail::blas
