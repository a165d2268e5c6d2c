// The kernels before and after the real product that computes a complex one.
#pragma once

#include <spanwise/launch.hpp>

#include "offload/blas/routines.hpp"

namespace spanwise::detail::portable_kernels {

template <class Real>
void complex_ends<Real>::separate_parts(const queue& q, matrices<const number> from,
                                        matrices<Real> to) {
  const auto rows = [&](index_t first) {
    return overwrite(elements(on_device(to.part(all, {first, to.extent(1)}, all).every(1, 2, 1))));
  };
  launch(q, "gemm", args(read(elements(on_device(from))), rows(0), rows(1)),
         [](auto, number z, Real& re, Real& im) { re = z.re, im = z.im; });
}

template <class Real>
void complex_ends<Real>::join_parts(const queue& q, matrices<const number> sums, bool conjugates_a,
                                    bool conjugates_b, ending<number> finish, matrices<number> c) {
  launch(q, "gemm", args(update(elements(on_device(c))), read(on_device(sums))),
         [=](point<3> at, number& out, auto all_sums) {
           number of_real{}, of_imaginary{};
           if (all_sums.extent(1) > 0) {
             of_real = all_sums(at[0], 2 * at[1], at[2]);
             of_imaginary = all_sums(at[0], 2 * at[1] + 1, at[2]);
           }
           finish.store(
               out, total_of<number>({{of_real.re, of_imaginary.im, of_imaginary.re, of_real.im}},
                                     conjugates_a, conjugates_b));
         });
}

}  // namespace spanwise::detail::portable_kernels
