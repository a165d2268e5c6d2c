#include "src/backends/hip/modules.hpp"

#include <algorithm>
#include <cctype>
#include <map>
#include <mutex>

#include "src/backends/hip/errors.hpp"
#include "src/backends/llvm/offload_hooks.hpp"

namespace spanwise::detail::hip {
namespace {

/// A code object's metadata names its target (amdhsa.target in LLVM's AMDGPUUsage).
bool is_built_for(device_image image, const std::string& architecture) {
  const auto target = std::ranges::search(image, "amdgcn-amd-amdhsa--" + architecture);
  return target.end() != image.end() && std::isalnum(*target.end()) == 0;
}

hipModule_t load(const registered_kernel& kernel, const device_info& device) {
  const auto image = std::ranges::find_if(
      kernel.images, [&](device_image one) { return is_built_for(one, device.architecture); });
  if (image == kernel.images.end())
    refuse(errc::no_image, "its program or library has no image for ", device.architecture);
  hipModule_t module = nullptr;
  check(hipModuleLoadData(&module, image->data()), "hipModuleLoadData");
  return module;
}

}  // namespace

hipFunction_t function_for(void* region_id, const device_info& device) {
  const registered_kernel kernel = find_kernel(region_id);

  // A module stays loaded, as a closed library's kernels may still be running.
  static std::mutex mutex;
  static auto* const modules = new std::map<std::pair<int, std::uint64_t>, hipModule_t>;
  const std::lock_guard lock(mutex);
  hipModule_t& module = (*modules)[{device.number, kernel.binary_serial}];
  if (module == nullptr) module = load(kernel, device);
  hipFunction_t function = nullptr;
  if (handled(hipModuleGetFunction(&function, module, kernel.name)) != hipSuccess)
    refuse(errc::no_image, "the device image has no kernel named ", kernel.name);
  return function;
}

}  // namespace spanwise::detail::hip
