#include "tests/backends/fake_amd_runtimes.hpp"

#include <hip/hip_runtime_api.h>
#include <omp.h>

#include <cstring>
#include <map>
#include <utility>

#include "src/backends/llvm/offload_hooks.hpp"

struct ihipStream_t {
  std::vector<std::function<void()>> work;
  std::size_t done = 0;

  void run_until(std::size_t end) {
    while (done < end) work[done++]();
  }
};

struct ihipEvent_t {
  hipStream_t stream = nullptr;
  std::size_t place = 0;
};

namespace {

using fake::gpus;

struct allocation {
  std::vector<char> bytes;
  int device;
};
std::map<const void*, allocation> allocations;

hipError_t failure(hipError_t status) {
  gpus.last_error = status;
  return status;
}

template <class Object>
hipError_t create(Object** made) {
  *made = new Object;
  ++gpus.live_objects;
  return hipSuccess;
}

template <class Object>
hipError_t destroy(Object* object) {
  delete object;
  --gpus.live_objects;
  return hipSuccess;
}

}  // namespace

const char* hipGetErrorString(hipError_t) { return "a fake error"; }
hipError_t hipGetLastError() { return static_cast<hipError_t>(std::exchange(gpus.last_error, 0)); }

hipError_t hipGetDeviceCount(int* count) {
  *count = static_cast<int>(gpus.architectures.size());
  return *count == 0 ? failure(hipErrorNoDevice) : hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int device) {
  std::string("Fake GPU").copy(properties->name, sizeof properties->name - 1);
  gpus.architectures.at(device).copy(properties->gcnArchName, sizeof properties->gcnArchName - 1);
  properties->sharedMemPerBlock = 65536;
  return hipSuccess;
}

hipError_t hipGetDevice(int* device) {
  *device = gpus.current_device;
  return hipSuccess;
}

hipError_t hipSetDevice(int device) {
  gpus.current_device = device;
  return hipSuccess;
}

hipError_t hipMalloc(void** memory, std::size_t bytes) {
  if (bytes > 1'000'000) return failure(hipErrorOutOfMemory);
  allocation made{std::vector<char>(bytes, 'x'), gpus.current_device};
  *memory = made.bytes.data();
  allocations.emplace(*memory, std::move(made));
  ++gpus.live_objects;
  return hipSuccess;
}

hipError_t hipFree(void* memory) {
  if (allocations.erase(memory) == 0) return failure(hipErrorInvalidValue);
  --gpus.live_objects;
  return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* facts, const void* pointer) {
  const auto found = allocations.find(pointer);
  if (found == allocations.end()) return failure(hipErrorInvalidValue);
  *facts = {hipMemoryTypeDevice, found->second.device, nullptr, nullptr, 0, 0};
  return hipSuccess;
}

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned) { return create(stream); }
hipError_t hipStreamDestroy(hipStream_t stream) { return destroy(stream); }

hipError_t hipStreamSynchronize(hipStream_t stream) {
  stream->run_until(stream->work.size());
  return hipSuccess;
}

hipError_t hipMemsetAsync(void* memory, int value, std::size_t bytes, hipStream_t stream) {
  stream->work.emplace_back([=] { std::memset(memory, value, bytes); });
  return hipSuccess;
}

hipError_t hipMemcpyAsync(void* to, const void* from, std::size_t bytes, hipMemcpyKind,
                          hipStream_t stream) {
  if (!allocations.contains(to) && !allocations.contains(from))
    return failure(hipErrorInvalidValue);
  stream->work.emplace_back([=] { std::memcpy(to, from, bytes); });
  return hipSuccess;
}

hipError_t hipEventCreate(hipEvent_t* event) { return create(event); }
hipError_t hipEventDestroy(hipEvent_t event) { return destroy(event); }

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
  *event = {stream, stream->work.size()};
  return hipSuccess;
}

hipError_t hipEventQuery(hipEvent_t event) {
  return event->stream->done >= event->place ? hipSuccess : failure(hipErrorNotReady);
}

hipError_t hipEventSynchronize(hipEvent_t event) {
  event->stream->run_until(event->place);
  return hipSuccess;
}

// Each piece of work takes a millisecond.
hipError_t hipEventElapsedTime(float* milliseconds, hipEvent_t start, hipEvent_t stop) {
  *milliseconds = static_cast<float>(stop->place) - static_cast<float>(start->place);
  return hipSuccess;
}

int omp_get_num_devices() { return gpus.has_images ? gpus.openmp_devices : 0; }

void spanwise::detail::register_own_kernels() { gpus.has_images = true; }

int omp_target_memcpy(void* to, const void* from, std::size_t bytes, std::size_t, std::size_t, int,
                      int) {
  std::memcpy(to, from, bytes);
  return 0;
}

void spanwise::detail::launch_through_libomptarget(const region_call& call) {
  gpus.region(static_cast<int>(call.openmp_device));
}
