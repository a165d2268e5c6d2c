// Kernels with an item for each element of C: for shapes that would leave a tile mostly empty,
// and to add up segments.
#pragma once

#include <spanwise/launch.hpp>

#include "offload/blas/operands.hpp"
#include "offload/hardware_fma.hpp"

namespace spanwise::detail::portable_kernels {

template <class Input, class Real>
void multiply_directly(const queue& q, matrices<const Input> a, matrices<const Input> b,
                       const destination<Real>& to) {
  launch(q, "gemm",
         args(update(elements(on_device(to.out))), read(on_device(a)), read(on_device(b)),
              read(on_device(to.bias))),
         [segments = to.segments, finish = to.finish](point<3> at, Real& out, auto left, auto right,
                                                      auto bias) {
           const index_t batch = at[0] / segments, first = at[0] % segments * gemm_segment_length;
           const index_t end = smaller(first + gemm_segment_length, left.extent(2));
           Real sum = 0;
           with_hardware_fma([&]() SPANWISE_DETAIL_INLINE {
             // The chain is serial, so only loads issued well ahead of it hide their latency.
             constexpr int ahead = 16;
             index_t l = first;
             for (; l + ahead <= end; l += ahead) {
               Input x[ahead], y[ahead];
               for (int i = 0; i < ahead; ++i) {
                 x[i] = left(batch, at[1], l + i);
                 y[i] = right(batch, l + i, at[2]);
               }
               for (int i = 0; i < ahead; ++i)
                 sum = std::fma(static_cast<Real>(x[i]), static_cast<Real>(y[i]), sum);
             }
             for (; l < end; ++l)
               sum = std::fma(static_cast<Real>(left(batch, at[1], l)),
                              static_cast<Real>(right(batch, l, at[2])), sum);
           });
           finish.store(out, Real{0} + sum, bias, at[2]);
         });
}

template <class Real, class Output>
void add_segments(const queue& q, matrices<const Real> sums, index_t segments,
                  epilogue<Real> finish, view<const Real> bias, matrices<Output> c) {
  launch(q, "gemm",
         args(update(elements(on_device(c))), read(on_device(sums)), read(on_device(bias))),
         [segments, finish](point<3> at, Output& out, auto all, auto offsets) {
           Real total = 0;
           for (index_t segment = 0; segment < segments; ++segment)
             total += all(at[0] * segments + segment, at[1], at[2]);
           finish.store(out, total, offsets, at[2]);
         });
}

}  // namespace spanwise::detail::portable_kernels
