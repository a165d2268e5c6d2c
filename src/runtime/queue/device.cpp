#include <spanwise/device.hpp>

#include "src/runtime/diagnostics/fake_failure.hpp"
#include "src/runtime/queue/executor.hpp"

namespace spanwise {

const char* to_string(backend kind) {
  switch (kind) {
    case backend::automatic:
      return "automatic";
    case backend::cpu:
      return "cpu";
    case backend::gpu:
      return "gpu";
    case backend::cuda:
      return "cuda";
    case backend::hip:
      return "hip";
    case backend::emulated:
      return "emulated";
  }
  return "unknown";
}

std::vector<backend> compiled_backends() {
  std::vector<backend> kinds{backend::cpu};
  if (SPANWISE_TARGET_EMULATED) kinds.push_back(backend::emulated);
  if (SPANWISE_TARGET_NVIDIA) kinds.push_back(backend::cuda);
  if (SPANWISE_TARGET_AMD) kinds.push_back(backend::hip);
  return kinds;
}

std::vector<device_info> devices() {
  std::vector<device_info> found;
  if (!detail::fake_failure::from_environment().hides_gpus())
    found = detail::accelerators().devices;
  found.insert(found.begin(), detail::describe_host());
  return found;
}

}  // namespace spanwise
