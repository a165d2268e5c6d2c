// What all queues on one NVIDIA GPU share: its context, its memory pool and the loaded kernels.
#pragma once

#include <map>
#include <mutex>

#include "src/backends/cuda/driver.hpp"
#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail::cuda {

class gpu_context {
 public:
  /// Made on first use and kept to the end, so that users' globals can still free their arrays.
  static gpu_context& of(int number);

  /// A region's kernel, from a module of our own: libomptarget does not hand out its copy.
  /// The context must be current.
  CUfunction function_for(void* region_id);

  CUcontext context = nullptr;
  CUmemoryPool pool = nullptr;

 private:
  explicit gpu_context(const device_info& device);

  const device_info& device_;
  std::mutex mutex_;
  std::map<std::uint64_t, CUmodule> modules_;  ///< By the serial of their binary.
};

inline int compute_capability(const device_info& device) {
  return std::stoi(device.architecture.substr(3));
}

}  // namespace spanwise::detail::cuda
