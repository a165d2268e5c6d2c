// AMD does not say in which order f64 MFMA adds or how often it rounds, so the exact tier uses it
// only on a device that has passed this test.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "native/blas/hip/gemm.hpp"

namespace spanwise::detail::hip {

/// Copies `memory` to the device, calls `work` with the copy's address, and copies it back.
using device_round_trip =
    std::function<void(std::span<double> memory, const std::function<void(double*)>& work)>;

/// Compares a product on the matrix cores with the contract's chain of `fma`. Returns the first
/// difference, or nothing. The GPU must have MFMA, and the thread must keep subnormals.
std::string f64_mfma_objection(const device_round_trip& on_device, const launch_site& site);

}  // namespace spanwise::detail::hip
