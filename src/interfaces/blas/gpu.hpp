// The BLAS library's way to a GPU. It opens libspanwise, and with it LLVM's OpenMP, at the first
// use.
#pragma once

#include <functional>

#include "src/interfaces/blas/gpu_service.hpp"

namespace spanwise::detail::blas {

using gpu_work = std::function<spanwise_status(const gpu_service&, const spanwise_queue*)>;

/// Whether this process has a GPU to use. If not, it has warned or ended the program.
bool has_gpu(const char* routine);

/// After `has_gpu`. Returns false, having warned, if the work did not fit. Any other failure ends
/// the program. This thread keeps its CPUs and its floating-point flags.
bool run_on_gpu(const char* routine, const gpu_work& work);

}  // namespace spanwise::detail::blas
