// The families of kernels that a validated product can go to.
#pragma once

#include <spanwise/detail/contract/blas_product.hpp>
#include <spanwise/gemm.hpp>
#include <spanwise/warnings.hpp>

namespace spanwise::detail {

struct gemm_implementation {
  /// Looks at the problem's addresses, but not at what they hold.
  gemm_choice (*choose)(const queue& where, const blas_product& problem);
  void (*run)(const queue& where, queue_call& call, const blas_product& problem);
  /// If not, it is given only real products of whole matrices.
  bool takes_every_form = false;
  /// Optional. Whether `run_and_join` takes this real product of a complex one's parts.
  bool (*may_join)(const queue& where, const blas_product& parts) = nullptr;
  /// Ends `whole` with the sums of `parts`, whose own C is not used.
  void (*run_and_join)(const queue& where, queue_call& call, const blas_product& parts,
                       const blas_product& whole) = nullptr;
};

/// Throws if the native path is asked for and the device has none.
const gemm_implementation& implementation_for(const queue& where, const char* name,
                                              kernel_path path);

/// These give a product of whole matrices, real or complex, to any implementation.
gemm_choice choose_product(const gemm_implementation& kernels, const queue& where,
                           const blas_product& problem);
void run_product(const gemm_implementation& kernels, const queue& where, queue_call& call,
                 const blas_product& problem);

/// For a `run` whose kernel computes the exact tier, before it starts.
inline void settle_for_exact_tier(const gemm_problem& problem, const char* kernel_name) {
  if (problem.tensor_tier && problem.k > 0)
    fall_back_to("GEMM's exact tier",
                 {"the tensor tier was asked for, but ", kernel_name, " uses no matrix units"});
}

extern const gemm_implementation portable_gemm;
// Each is defined only in builds that have those kernels.
extern const gemm_implementation native_cpu_gemm, native_cuda_gemm, native_hip_gemm;

}  // namespace spanwise::detail
