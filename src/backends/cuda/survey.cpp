// Finds NVIDIA GPUs, and works out why any of them cannot be used.
#include "src/backends/cuda/cubin.hpp"
#include "src/backends/cuda/driver.hpp"
#include "src/backends/llvm/gpu_common.hpp"
#include "src/backends/llvm/offload_hooks.hpp"

namespace spanwise::detail {
namespace {

using cuda::check;
using cuda::driver;

std::string objection_to_images(const device_info& device, int capability) {
  // With unknown layouts the images cannot be found, and libomptarget's device count must tell.
  if (!offload_layouts_are_known) return {};
  for (const device_image image : own_images()) {
    const std::optional<cuda::cubin_header> header = cuda::read_cubin_header(image);
    if (!header || !header->runs_on(capability)) continue;
    if (!header->is_from_cuda_13) return {};
    return "wrong ptxas: the kernels were assembled by CUDA 13 or later, which this LLVM cannot "
           "load; set SPANWISE_OFFLOAD_CUDA to a CUDA 12 toolkit";
  }
  return no_image_for(device);
}

device_info describe_gpu(int number) {
  CUdevice handle = 0;
  check(driver().cuDeviceGet(&handle, number), "cuDeviceGet");
  const auto attribute = [handle](CUdevice_attribute which) {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, which, handle), "cuDeviceGetAttribute");
    return value;
  };
  char name[256] = {};
  check(driver().cuDeviceGetName(name, sizeof name - 1, handle), "cuDeviceGetName");
  const int capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                         attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);

  device_info device;
  device.kind = backend::cuda;
  device.number = number;
  device.name = name;
  device.architecture = join({"sm_", capability});
  check(driver().cuDeviceTotalMem(&device.memory_bytes, handle), "cuDeviceTotalMem");
  device.compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  device.launches_asynchronously = launches_on_streams();
  // A kernel must opt in to more than 48 KiB, which libomptarget's launch does not do.
  device.max_scratch_bytes =
      static_cast<std::size_t>(attribute(device.launches_asynchronously
                                             ? CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN
                                             : CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)) -
      reserved_scratch_bytes;
  device.unusable_because = objection_to_images(device, capability);
  return device;
}

accelerator_survey survey() {
  accelerator_survey found{backend::cuda, {}, driver().missing_because};
  if (!found.none_because.empty()) return found;
  try {
    int count = 0;
    if (const CUresult status = driver().cuInit(0); status != CUDA_ERROR_NO_DEVICE) {
      check(status, "no working NVIDIA driver: cuInit");
      check(driver().cuDeviceGetCount(&count), "cuDeviceGetCount");
    }
    if (count == 0) found.none_because = "no device: the NVIDIA driver sees no GPU";
    for (int number = 0; number < count; ++number) found.devices.push_back(describe_gpu(number));
    check_against_libomptarget(found.devices);
  } catch (const error& cause) {
    if (cause.code() == errc::invalid_argument) throw;  // A bad setting, and no fault of the GPU's.
    found = {backend::cuda, {}, cause.what()};
  }
  return found;
}

}  // namespace

const accelerator_survey& accelerators() {
  static const auto* const found = new accelerator_survey(survey());
  return *found;
}

}  // namespace spanwise::detail
