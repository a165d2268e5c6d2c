// AMD GPUs. HIP describes them; memory and launches go through libomptarget, and block.
#include <hip/hip_runtime_api.h>
#include <unistd.h>

#include <spanwise/error.hpp>

#include "src/runtime/devices/blocking_offload.hpp"
#include "src/runtime/devices/gpu_common.hpp"

namespace spanwise::detail {
namespace {

accelerator_survey survey() {
  accelerator_survey found{backend::hip, {}, {}};
  if (access("/dev/kfd", R_OK | W_OK) != 0) {
    found.none_because = "no AMD driver: /dev/kfd is missing, or this user may not open it";
    return found;
  }
  int count = 0;
  if (const hipError_t status = hipGetDeviceCount(&count); status != hipSuccess || count == 0) {
    found.none_because = join({"no device: HIP sees none (", hipGetErrorString(status), ")"});
    return found;
  }
  for (int number = 0; number < count; ++number) {
    device_info& device = found.devices.emplace_back();
    device.kind = backend::hip;
    device.number = number;
    hipDeviceProp_t properties{};
    if (const hipError_t status = hipGetDeviceProperties(&properties, number);
        status != hipSuccess) {
      device.unusable_because = join({"hipGetDeviceProperties: ", hipGetErrorString(status)});
      continue;
    }
    device.name = properties.name;
    const std::string_view target = properties.gcnArchName;  // Such as "gfx90a:sramecc+:xnack-".
    device.architecture = target.substr(0, target.find(':'));
    device.memory_bytes = properties.totalGlobalMem;
    device.compute_units = properties.multiProcessorCount;
    device.max_scratch_bytes = properties.sharedMemPerBlock - reserved_scratch_bytes;
    if (std::string_view(" " SPANWISE_ARCH " ").find(" " + device.architecture + " ") ==
        std::string::npos)
      device.unusable_because = no_image_for(device);
  }
  check_against_libomptarget(found.devices);
  return found;
}

}  // namespace

const accelerator_survey& accelerators() {
  static const auto* const found = new accelerator_survey(survey());
  return *found;
}

std::unique_ptr<executor> open_accelerator(int number, std::optional<void*> /*stream*/) {
  return std::make_unique<blocking_offload_executor>(openmp_device_of(number));
}

}  // namespace spanwise::detail
