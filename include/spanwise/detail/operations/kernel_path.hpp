// The choice between portable and native kernels, for GEMM and ternary alike.
#pragma once

#include <spanwise/config.hpp>

namespace spanwise::detail {

/// These have the numbers of the C interface's `spanwise_path`.
enum class kernel_path { best, portable, native };

template <kernel_path Path>
struct path_tag {};

using default_path = path_tag<SPANWISE_NATIVE ? kernel_path::best : kernel_path::portable>;

template <kernel_path Path>
constexpr kernel_path path_of(path_tag<Path>) {
  static_assert(
      SPANWISE_NATIVE || Path != kernel_path::native,
      "spanwise: this build has no native kernels; use sw::portable or SPANWISE_NATIVE=ON");
  return Path;
}

}  // namespace spanwise::detail
