// What the CUDA and HIP back ends share.
#pragma once

#include <omp.h>

#include <algorithm>
#include <unordered_map>

#include <spanwise/error.hpp>

#include "src/backends/llvm/offload_hooks.hpp"
#include "src/runtime/diagnostics/environment.hpp"

namespace spanwise::detail {

/// Shared memory that a team's sum and scan keep for themselves.
inline constexpr std::size_t reserved_scratch_bytes = 1024;

inline bool launches_on_streams() {
  return offload_layouts_are_known && !is_switched_on("SPANWISE_BLOCKING_LAUNCH");
}

/// What a driver's launch takes: the address of each parameter.
class kernel_parameters {
 public:
  void** addresses_for(const region_call& call) {
    addresses_.assign(1, static_cast<void*>(&environment_));
    for (void*& value : parameters_of(call)) addresses_.push_back(static_cast<void*>(&value));
    return addresses_.data();
  }

 private:
  void* environment_ = nullptr;  ///< Every OpenMP kernel takes this first. Bare ones ignore it.
  std::vector<void*> addresses_;
};

/// What a queue knows of each region's kernel. Closing a library empties it.
template <class Kernel>
class region_cache {
 public:
  Kernel& operator[](void* region_id) {
    if (const std::uint64_t closed = closed_binaries(); closed != closed_binaries_seen_) {
      kernels_.clear();
      closed_binaries_seen_ = closed;
    }
    return kernels_[region_id];
  }

 private:
  std::unordered_map<void*, Kernel> kernels_;
  std::uint64_t closed_binaries_seen_ = 0;
};

/// Under these variables libomptarget cuts a grid down with no message (GenericDeviceTy::init),
/// which would leave items out.
inline void launch_whole_grid(const region_call& call) {
  for (const auto& [variable, needed] : {std::pair{"OMP_NUM_TEAMS", call.teams},
                                         std::pair{"OMP_TEAMS_THREAD_LIMIT", call.threads}}) {
    const long limit = std::strtol(std::string(setting(variable)).c_str(), nullptr, 10);
    if (limit > 0 && limit < needed)
      refuse(errc::invalid_argument, variable, " is ", limit, ", but a blocking launch needs ",
             needed, "; unset it");
  }
  launch_through_libomptarget(call);
}

inline bool is_usable(const device_info& device) { return device.unusable_because.empty(); }

inline std::string no_image_for(const device_info& device) {
  return join({"no image for this architecture: ", device.name, " is ", device.architecture,
               " and spanwise was built for ", SPANWISE_ARCH, "; add it to SPANWISE_ARCH"});
}

/// libomptarget numbers only the devices that it has an image for, in the driver's order.
inline int openmp_device_of(int number) {
  const std::vector<device_info>& all = accelerators().devices;
  return static_cast<int>(std::count_if(all.begin(), all.begin() + number, is_usable));
}

/// libomptarget says nothing when it rejects a device, and runs regions on the host instead.
inline void check_against_libomptarget(std::vector<device_info>& found) {
  const auto usable = std::ranges::count_if(found, is_usable);
  register_own_kernels();
  const int offered = omp_get_num_devices();
  if (offered == usable) return;
  for (device_info& device : found)
    if (is_usable(device))
      device.unusable_because =
          join({"libomptarget offers ", offered, " devices where the driver has ", usable,
                "; is it the libomptarget of the Clang that built spanwise?"});
}

}  // namespace spanwise::detail
