// These are the options of the matrix products. gemm.hpp includes this header.
#pragma once

#include <spanwise/detail/operations/gemm_arguments.hpp>
#include <spanwise/detail/operations/kernel_path.hpp>

namespace spanwise {

/// Pass this as an operation's last argument to ask for the kernel that is written once for every
/// back end.
inline constexpr detail::path_tag<detail::kernel_path::portable> portable{};

/// Pass this as an operation's last argument to ask for the hand-tuned kernel. The call does not
/// compile in a build without `SPANWISE_NATIVE`, and throws on a device that has no such kernel.
inline constexpr detail::path_tag<detail::kernel_path::native> native{};

/// A tier says what is promised about the bits of a product. docs/reference/numerics.md has both.
enum class gemm_tier {
  /// The result has the same bits on every back end, with portable and native kernels alike.
  exact,
  /// The product of bf16 or f16 matrices uses the GPU's tensor cores, if it has any. The result has
  /// the same bits within one family of GPUs.
  tensor,
};

/// These are the options of `gemm`. `Real` is the type in which the product is computed: that of
/// the matrices, or float if they are bf16 or f16. If it is complex, so may alpha and beta be.
template <class Real>
struct gemm_options {
  /// This multiplies A B, after being rounded to `Real`. If it is 0, A and B are not read.
  detail::factor_t<Real> alpha = 1;
  /// This multiplies the old C, after being rounded to `Real`. If it is 0, C is not read.
  detail::factor_t<Real> beta = 0;
  /// If given, these n values of `Real` are added to every row. They may be an array, a part or a
  /// host container. A complex product has no bias.
  detail::optional_bias<Real> bias{};
  /// This chooses between the same bits everywhere and the speed of tensor cores.
  gemm_tier tier = gemm_tier::exact;
};

/// These are the options of `linear_forward`. `Real` is as for `gemm_options`.
template <class Real>
struct linear_options {
  /// If given, these n values of `Real` are added to every row of Y.
  detail::optional_bias<Real> bias{};
  /// This chooses between the same bits everywhere and the speed of tensor cores.
  gemm_tier tier = gemm_tier::exact;
};

/// This describes the kernel that a product would run. `query_gemm` returns it.
struct gemm_choice {
  /// This names the kernel. The text lives as long as the library.
  const char* kernel_name;
  /// This is the tier that the kernel computes. It is `exact` where the tensor tier was asked for
  /// but has no tensor cores to run on.
  gemm_tier tier;
  /// This is true for a hand-tuned kernel, and false for the portable one.
  bool is_native;
};

}  // namespace spanwise
