// A queue on an AMD GPU. Memory, copies, events and native kernels use one HIP stream. Target
// regions run on libomptarget's own HSA queues, which cannot wait for that stream, so the host
// does: it drains the stream before a region, and the region has ended when its launch returns.
//
// Both runtimes sit on the process's one HSA runtime, so a GPU's addresses mean the same to both.
// Quotations are from hip_runtime_api.h; names with AMDGPU are in LLVM's plugins-nextgen/amdgpu.
#include <hip/hip_runtime_api.h>

#include <atomic>
#include <utility>

#include "src/backends/llvm/blocking_offload.hpp"
#include "src/backends/llvm/gpu_common.hpp"

namespace spanwise::detail {
namespace {

/// HIP also keeps a failure for the thread's next hipGetLastError, where the caller's own HIP code
/// would take it for its own.
hipError_t handled(hipError_t status) {
  if (status != hipSuccess) static_cast<void>(hipGetLastError());
  return status;
}

void check_hip(hipError_t status, const char* action) {
  if (handled(status) != hipSuccess)
    refuse(status == hipErrorOutOfMemory ? errc::out_of_memory : errc::device_failure, action,
           " failed: ", hipGetErrorString(status));
}

struct hip_allocation {
  bool is_device_memory;
  int device_number;
};

/// Nothing for memory that HIP did not allocate, which includes omp_target_alloc's.
std::optional<hip_allocation> allocation_of(const void* pointer) {
  hipPointerAttribute_t facts{};
  if (handled(hipPointerGetAttributes(&facts, pointer)) != hipSuccess) return std::nullopt;
#if HIP_VERSION_MAJOR >= 6
  if (facts.type == hipMemoryTypeUnregistered) return std::nullopt;
  const hipMemoryType type = facts.type;
#else
  const hipMemoryType type = facts.memoryType;
#endif
  return hip_allocation{type == hipMemoryTypeDevice && facts.isManaged == 0, facts.device};
}

class hip_marker final : public marker {
 public:
  hip_marker() { check_hip(hipEventCreate(&event_), "hipEventCreate"); }
  // An event that is still pending "will be released later".
  ~hip_marker() override { static_cast<void>(handled(hipEventDestroy(event_))); }
  hip_marker(const hip_marker&) = delete;
  hip_marker& operator=(const hip_marker&) = delete;

  void move_to_end_of(hipStream_t stream) {
    check_hip(hipEventRecord(event_, stream), "hipEventRecord");
  }

  void wait() const override { check_hip(hipEventSynchronize(event_), "work on the GPU"); }

  bool is_reached() const override {
    const hipError_t status = handled(hipEventQuery(event_));
    if (status != hipErrorNotReady) check_hip(status, "work on the GPU");
    return status == hipSuccess;
  }

  // Events "record their timestamp when they reach the head of the specified stream". One that
  // follows a region is recorded after its end, so the region's time is counted.
  double seconds_since(const marker& earlier) const override {
    float milliseconds = 0;
    check_hip(
        hipEventElapsedTime(&milliseconds, static_cast<const hip_marker&>(earlier).event_, event_),
        "hipEventElapsedTime");
    return 1e-3 * milliseconds;
  }

 private:
  hipEvent_t event_ = nullptr;
};

/// HIP keeps a thread's current device "in thread-local-storage", but has no stack of them. A plain
/// pointer outlasts the thread's destructors, after which global arrays still enter their device.
struct device_to_restore {
  int number;
  device_to_restore* outer;
};
thread_local device_to_restore* innermost_device = nullptr;

class hip_executor final : public blocking_offload_executor {
 public:
  explicit hip_executor(int number)
      : blocking_offload_executor(openmp_device_of(number)), number_(number) {
    const entered_device entered(*this);
    check_hip(hipStreamCreateWithFlags(&stream_, hipStreamNonBlocking), "hipStreamCreateWithFlags");
  }

  // A stream "may be destroyed while some commands are still inflight".
  ~hip_executor() override {
    clean_up_on(*this, [this] {
      static_cast<void>(handled(hipStreamSynchronize(stream_)));
      check_hip(hipStreamDestroy(stream_), "hipStreamDestroy");
    });
  }

  void enter() override {
    auto entry = std::make_unique<device_to_restore>(device_to_restore{0, innermost_device});
    check_hip(hipGetDevice(&entry->number), "hipGetDevice");
    check_hip(hipSetDevice(number_), "hipSetDevice");
    innermost_device = entry.release();
  }
  void leave() noexcept override {
    const std::unique_ptr<device_to_restore> entry(innermost_device);
    innermost_device = entry->outer;
    throw_at_next_wait(hipSetDevice(entry->number));
  }

  // HIP's memory rather than libomptarget's, so that the caller's HIP libraries recognise it.
  void* allocate(std::size_t bytes) override {
    void* memory = nullptr;
    const hipError_t status = handled(hipMalloc(&memory, bytes));
    if (status == hipErrorOutOfMemory) return nullptr;
    check_hip(status, "hipMalloc");
    return memory;
  }
  // It "performs an implicit hipDeviceSynchronize() call". The pool spares most blocks that.
  void release(void* memory) noexcept override { throw_at_next_wait(hipFree(memory)); }

  void fill_zero(void* memory, std::size_t bytes) override {
    check_hip(hipMemsetAsync(memory, 0, bytes, stream_), "hipMemsetAsync");
  }

  // HIP would take device memory that it did not allocate for the host's.
  void upload(void* device, const void* host, std::size_t bytes) override {
    if (allocation_of(device)) return copy_on_stream(device, host, bytes);
    wait();
    blocking_offload_executor::upload(device, host, bytes);
  }
  void download(void* host, const void* device, std::size_t bytes) override {
    if (allocation_of(device)) return copy_on_stream(host, device, bytes);
    wait();
    blocking_offload_executor::download(host, device, bytes);
  }

  // A pointer that HIP does not know may be libomptarget's, or the host's on a GPU with XNACK.
  const char* objection_to(const void* pointer) override {
    const std::optional<hip_allocation> found = allocation_of(pointer);
    return found && found->is_device_memory && found->device_number != number_
               ? "it is on another GPU"
               : nullptr;
  }

  // A region acquires and releases at system scope (AMDGPUQueueTy::publishKernelPacket), so it sees
  // what the stream wrote, and later work sees what it wrote.
  void launch(const region_call& call, std::size_t scratch_bytes) override {
    wait();
    blocking_offload_executor::launch(call, scratch_bytes);
  }

  void wait() override {
    check_hip(hipStreamSynchronize(stream_), "work on the GPU");
    check_hip(unthrown_.exchange(hipSuccess), "an earlier hipFree or hipSetDevice");
  }

  // The next region would make the host wait anyway.
  using executor::wait_for;
  void wait_for(executor& earlier) override { earlier.wait(); }

  std::unique_ptr<marker> mark() override {
    auto point = std::make_unique<hip_marker>();
    point->move_to_end_of(stream_);
    return point;
  }

  void* native_stream() override { return stream_; }

 private:
  void throw_at_next_wait(hipError_t status) noexcept {
    if (handled(status) != hipSuccess) unthrown_.store(status);
  }

  void copy_on_stream(void* to, const void* from, std::size_t bytes) {
    check_hip(hipMemcpyAsync(to, from, bytes, hipMemcpyDefault, stream_), "hipMemcpyAsync");
  }

  int number_;
  hipStream_t stream_ = nullptr;
  std::atomic<hipError_t> unthrown_ = hipSuccess;
};

}  // namespace

std::unique_ptr<executor> open_accelerator(int number, std::optional<void*> /*stream*/) {
  return std::make_unique<hip_executor>(number);
}

}  // namespace spanwise::detail
