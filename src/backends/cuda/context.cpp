#include "src/backends/cuda/context.hpp"

#include <spanwise/error.hpp>

#include "src/backends/cuda/cubin.hpp"
#include "src/backends/llvm/offload_hooks.hpp"

namespace spanwise::detail::cuda {
namespace {

/// The image for the newest architecture that the device can run.
device_image best_image(const registered_kernel& kernel, const device_info& device) {
  device_image best;
  int best_capability = 0;
  for (const device_image image : kernel.images) {
    const std::optional<cubin_header> header = read_cubin_header(image);
    if (header && header->runs_on(compute_capability(device)) &&
        header->compute_capability > best_capability) {
      best = image;
      best_capability = header->compute_capability;
    }
  }
  if (best.empty())
    refuse(errc::no_image, "its program or library has no image for ", device.architecture);
  return best;
}

}  // namespace

gpu_context& gpu_context::of(int number) {
  static std::mutex mutex;
  static auto* const contexts = new std::map<int, gpu_context*>;
  const std::lock_guard lock(mutex);
  gpu_context*& found = (*contexts)[number];
  if (found == nullptr)
    found = new gpu_context(accelerators().devices.at(static_cast<std::size_t>(number)));
  return *found;
}

gpu_context::gpu_context(const device_info& device) : device_(device) {
  CUdevice handle = 0;
  check(driver().cuDeviceGet(&handle, device.number), "cuDeviceGet");
  // The primary context is also libomptarget's and the CUDA runtime's, so pointers are shared.
  check(driver().cuDevicePrimaryCtxRetain(&context, handle), "cuDevicePrimaryCtxRetain");

  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device.number};
  check(driver().cuMemPoolCreate(&pool, &properties), "cuMemPoolCreate");
  // By default a pool gives its free memory back at every wait, and each allocation is slow.
  cuuint64_t kept_bytes = device.memory_bytes / 4;
  check(driver().cuMemPoolSetAttribute(pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &kept_bytes),
        "cuMemPoolSetAttribute");
}

CUfunction gpu_context::function_for(void* region_id) {
  const registered_kernel kernel = find_kernel(region_id);

  const std::lock_guard lock(mutex_);
  std::erase_if(modules_, [](const auto& loaded) {
    return !is_registered(loaded.first) && driver().cuModuleUnload(loaded.second) == CUDA_SUCCESS;
  });
  auto loaded = modules_.find(kernel.binary_serial);
  if (loaded == modules_.end()) {
    CUmodule module = nullptr;
    check(driver().cuModuleLoadData(&module, best_image(kernel, device_).data()),
          "cuModuleLoadData");
    loaded = modules_.emplace(kernel.binary_serial, module).first;
  }
  CUfunction function = nullptr;
  if (driver().cuModuleGetFunction(&function, loaded->second, kernel.name) != CUDA_SUCCESS)
    refuse(errc::no_image, "the device image has no kernel named ", kernel.name);
  return function;
}

}  // namespace spanwise::detail::cuda
