// The families of kernels that a validated linear layer can go to.
#pragma once

#include <spanwise/detail/contract/ternary_problem.hpp>
#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::ternary::detail {

struct linear_implementation {
  /// Looks only at the problem's sizes and types.
  const char* (*kernel_name)(const queue& where, const linear_problem& problem);
  void (*run)(const queue& where, spanwise::detail::queue_call& call,
              const linear_problem& problem);
};

// Each is defined only in builds that have those kernels.
extern const linear_implementation native_cpu_linear, native_gpu_linear;

}  // namespace spanwise::ternary::detail
