// The variants of an operation that has both a portable kernel and native ones.
#pragma once

#include <spanwise/gemm.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench {

/// `prepare(initial, on_device, path)` makes a trial.
template <class Prepare>
std::vector<implementation> variants_by_path(const char* kernel, const char* feature, bool bitwise,
                                             Prepare prepare) {
  const auto variant = [=](const char* name, site runs_on, auto path) {
    return implementation{
        .kernel = kernel,
        .variant = name,
        .runs_on = runs_on,
        .prepare = [=](const dataset& initial,
                       bool on_device) { return prepare(initial, on_device, path); },
        .features = {feature},
        .bitwise = bitwise};
  };
  std::vector<implementation> all{variant("Spanwise", site::either, sw::portable)};
#if SPANWISE_NATIVE
  // Emulated devices have no native kernels.
  all.push_back(
      variant("Spanwise_Native", SPANWISE_TARGET_EMULATED ? site::host : site::either, sw::native));
#endif
  return all;
}

}  // namespace bench
