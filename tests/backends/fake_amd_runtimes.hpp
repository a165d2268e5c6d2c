// Stands in for HIP and libomptarget. Work on a stream happens as late as HIP allows, when somebody
// waits for it, so a missing wait gives a wrong value.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace fake {

struct machine {
  std::vector<std::string> architectures;
  int openmp_devices = 0;
  bool has_images = false;  ///< libomptarget counts no device until it has one.
  int current_device = 0;
  int last_error = 0;
  int live_objects = 0;  ///< Allocations, streams and events.
  /// What a target region does, given its OpenMP device.
  std::function<void(int)> region;
};

inline machine gpus;

}  // namespace fake
