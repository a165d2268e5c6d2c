// Which back ends this build has, and which devices they can see.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <spanwise/config.hpp>

namespace spanwise {

/// What a queue runs on.
enum class backend {
  automatic,  ///< This build's accelerator if it can be used, otherwise the CPU.
  cpu,        ///< Host threads.
  gpu,        ///< This build's accelerator, whichever kind it is.
  cuda,
  hip,
  emulated,  ///< CPU devices with memory of their own.
};

/// The enumerator's name.
SPANWISE_API const char* to_string(backend kind);

/// One device, as `devices` and `queue::device` describe it.
struct device_info {
  backend kind = backend::cpu;  ///< Never `automatic` or `gpu`.
  int number = 0;               ///< Among the devices of this kind.
  std::string name;
  std::string architecture;  ///< Such as "sm_90", "gfx90a" or "x86_64".
  std::size_t memory_bytes = 0;
  int compute_units = 0;              ///< Multiprocessors, or host processors.
  std::size_t max_scratch_bytes = 0;  ///< The most that one team can have.
  /// Whether `launch` returns before its kernel has run. Otherwise every launch blocks.
  bool launches_asynchronously = false;
  /// Why no queue can be made for this device; empty if one can.
  std::string unusable_because;
};

/// `cpu`, then this build's accelerator if it has one.
SPANWISE_API std::vector<backend> compiled_backends();

/// The CPU, then every accelerator that is visible, usable or not. A missing driver is no error.
SPANWISE_API std::vector<device_info> devices();

}  // namespace spanwise
