// These functions say which back ends this build has, and which devices they can see.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <spanwise/config.hpp>

namespace spanwise {

/// A back end is a kind of device that a queue can run on.
enum class backend {
  automatic,  ///< This takes the build's accelerator if it can be used, and otherwise the CPU.
  cpu,        ///< Kernels run on host threads.
  gpu,        ///< This takes the build's accelerator, whichever kind it is.
  cuda,       ///< Kernels run on an NVIDIA GPU.
  hip,        ///< Kernels run on an AMD GPU.
  emulated,   ///< Kernels run on a CPU device that has memory of its own.
};

/// Returns the enumerator's name.
SPANWISE_API const char* to_string(backend kind);

/// This describes one device. `devices` and `queue::device` return it.
struct device_info {
  /// This is the device's back end, which is never `automatic` or `gpu`.
  backend kind = backend::cpu;
  /// This is its number among the devices of that kind.
  int number = 0;
  /// This is its name for people to read.
  std::string name;
  /// This is its architecture, such as "sm_90", "gfx90a" or "x86_64".
  std::string architecture;
  /// This is the size of its memory.
  std::size_t memory_bytes = 0;
  /// This counts a GPU's multiprocessors, or the host's processors.
  int compute_units = 0;
  /// This is the most scratch (shared memory) that one team can have.
  std::size_t max_scratch_bytes = 0;
  /// This is true if `launch` can return before its kernel has run. Otherwise every launch blocks.
  bool launches_asynchronously = false;
  /// This says why no queue can be made for the device. It is empty if one can.
  std::string unusable_because;
};

/// Returns `cpu`, followed by this build's accelerator if it has one.
SPANWISE_API std::vector<backend> compiled_backends();

/// Returns the CPU, followed by every accelerator that is visible, whether it is usable or not. A
/// missing driver is no error.
SPANWISE_API std::vector<device_info> devices();

}  // namespace spanwise
