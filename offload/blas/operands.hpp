// The values that the portable GEMM's kernels share.
#pragma once

#include <cmath>

#include <spanwise/detail/contract/gemm_problem.hpp>
#include <spanwise/view.hpp>

namespace spanwise::detail::portable_kernels {

/// Indexed by batch, row and column.
template <class T>
using matrices = view<T, 3, layout_stride>;

/// What one load instruction moves.
template <class Real>
struct alignas(16) packet {
  static constexpr int size = 16 / sizeof(Real);
  Real values __attribute__((vector_size(16)));  // An array would be loaded in halves.
};

/// An operand as the team kernel reads it: by batch, k, and packet along m or n. Zeros pad it to
/// whole tiles and an even number of slabs.
template <class Real>
using panels = view<const packet<Real>, 3>;

/// The contract's last steps, from the sum of the segments to C's element before its rounding.
template <class Real>
struct epilogue {
  Real alpha = 1;
  Real beta = 0;

  /// `bias` is empty if there is none.
  template <class Output>
  SPANWISE_DETAIL_INLINE void store(Output& element, Real total, view<const Real> bias,
                                    index_t column) const {
    Real value = alpha * total;
    if (beta != 0) value = std::fma(beta, static_cast<Real>(element), value);
    if (!bias.empty()) value += bias(column);
    element = static_cast<Output>(value);
  }
};

/// Where the segments' sums go. Matrix `batch * segments + segment` of `out` gets one segment,
/// through the epilogue: C itself if there is one segment, else a temporary.
template <class Real>
struct destination {
  matrices<Real> out;
  index_t segments;
  epilogue<Real> finish;
  view<const Real> bias;
};

}  // namespace spanwise::detail::portable_kernels
