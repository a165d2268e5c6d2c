// A queue on an NVIDIA GPU: one stream, on which target regions start like CUDA kernels.
#include <unordered_map>

#include "src/runtime/devices/cuda_context.hpp"
#include "src/runtime/devices/gpu_common.hpp"
#include "src/runtime/offload_hooks.hpp"

namespace spanwise::detail {
namespace {

using cuda::check;

// The driver takes device addresses as integers.
CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

class cuda_executor final : public executor {
 public:
  explicit cuda_executor(const device_info& device)
      : device_(device),
        gpu_(cuda::gpu_context::of(device.number)),
        openmp_device_(openmp_device_of(device.number)) {
    const entered_device entered(*this);
    check(api_.cuStreamCreate(&stream_, CU_STREAM_NON_BLOCKING), "cuStreamCreate");
  }

  // Failures are ignored: at exit the driver may have shut down already.
  ~cuda_executor() override {
    if (api_.cuCtxPushCurrent(gpu_.context) != CUDA_SUCCESS) return;
    api_.cuStreamSynchronize(stream_);
    if (mailbox_ != nullptr) api_.cuMemFreeHost(mailbox_);
    if (event_ != nullptr) api_.cuEventDestroy(event_);
    api_.cuStreamDestroy(stream_);
    leave();
  }

  void enter() override { check(api_.cuCtxPushCurrent(gpu_.context), "cuCtxPushCurrent"); }
  void leave() noexcept override {
    CUcontext left = nullptr;
    api_.cuCtxPopCurrent(&left);
  }

  void* allocate(std::size_t bytes) override {
    CUdeviceptr address = 0;
    const CUresult status = api_.cuMemAllocFromPoolAsync(&address, bytes, gpu_.pool, stream_);
    if (status == CUDA_ERROR_OUT_OF_MEMORY || bytes > device_.memory_bytes) return nullptr;
    check(status, "cuMemAllocFromPoolAsync");
    return reinterpret_cast<void*>(address);  // The inverse of address_of.
  }
  void release(void* memory) noexcept override { api_.cuMemFreeAsync(address_of(memory), stream_); }

  void fill_zero(void* memory, std::size_t bytes) override {
    check(api_.cuMemsetD8Async(address_of(memory), 0, bytes, stream_), "cuMemsetD8Async");
  }
  void upload(void* device, const void* host, std::size_t bytes) override {
    check(api_.cuMemcpyHtoDAsync(address_of(device), host, bytes, stream_), "cuMemcpyHtoDAsync");
  }
  void download(void* host, const void* device, std::size_t bytes) override {
    check(api_.cuMemcpyDtoHAsync(host, address_of(device), bytes, stream_), "cuMemcpyDtoHAsync");
  }

  void upload_rows(std::byte* device, const std::byte* host, const byte_rows& rows) override {
    // The driver refuses a pitch above CU_DEVICE_ATTRIBUTE_MAX_PITCH, which is 2^31 - 1.
    if (rows.count == 1 || rows.pitch > INT32_MAX) return executor::upload_rows(device, host, rows);
    CUDA_MEMCPY2D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = host + rows.offset;
    copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
    copy.dstDevice = address_of(device + rows.offset);
    copy.srcPitch = copy.dstPitch = rows.pitch;
    copy.WidthInBytes = rows.bytes;
    copy.Height = rows.count;
    check(api_.cuMemcpy2DAsync(&copy, stream_), "cuMemcpy2DAsync");
  }

  const char* objection_to(const void* pointer) override {
    unsigned type = 0, managed = 0;
    int number = 0;
    CUpointer_attribute questions[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                       CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                       CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    void* answers[] = {&type, &managed, &number};
    check(api_.cuPointerGetAttributes(3, questions, answers, address_of(pointer)),
          "cuPointerGetAttributes");
    if (type == 0) return "CUDA did not allocate it";
    if (type == CU_MEMORYTYPE_DEVICE && managed == 0 && number != device_.number)
      return "it is on another GPU";
    return nullptr;
  }

  void* mailbox() override {
    if (mailbox_ == nullptr)
      check(api_.cuMemHostAlloc(&mailbox_, mailbox_bytes, CU_MEMHOSTALLOC_DEVICEMAP),
            "cuMemHostAlloc");
    return mailbox_;
  }

  void launch(const region_call& call, std::size_t scratch_bytes) override {
    if (!device_.launches_asynchronously) {
      wait();
      launch_through_libomptarget(call);
      return;
    }
    // Every OpenMP kernel takes a pointer to its launch environment first. Bare ones ignore it.
    void* environment = nullptr;
    parameters_.assign(1, static_cast<void*>(&environment));
    for (void*& value : parameters_of(call)) parameters_.push_back(static_cast<void*>(&value));
    check(api_.cuLaunchKernel(
              function_for(call.region_id, scratch_bytes), static_cast<unsigned>(call.teams), 1, 1,
              static_cast<unsigned>(call.threads), 1, 1, static_cast<unsigned>(scratch_bytes),
              stream_, parameters_.data(), nullptr),
          "cuLaunchKernel");
  }

  void wait() override { check(api_.cuStreamSynchronize(stream_), "work on the GPU"); }

  void wait_for(executor& earlier) override {
    if (event_ == nullptr)
      check(api_.cuEventCreate(&event_, CU_EVENT_DISABLE_TIMING), "cuEventCreate");
    check(api_.cuEventRecord(event_, static_cast<CUstream>(earlier.native_stream())),
          "cuEventRecord");
    check(api_.cuStreamWaitEvent(stream_, event_, 0), "cuStreamWaitEvent");
  }

  void* native_stream() override { return stream_; }
  int openmp_device() const override { return openmp_device_; }

 private:
  struct known_kernel {
    CUfunction function = nullptr;
    bool may_use_all_scratch = false;
  };

  CUfunction function_for(void* region_id, std::size_t scratch_bytes) {
    if (const std::uint64_t closed = closed_binaries(); closed != closed_binaries_seen_) {
      kernels_.clear();
      closed_binaries_seen_ = closed;
    }
    known_kernel& kernel = kernels_[region_id];
    if (kernel.function == nullptr) kernel.function = gpu_.function_for(region_id);
    if (scratch_bytes > 0 && !kernel.may_use_all_scratch) {
      check(
          api_.cuFuncSetAttribute(kernel.function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  static_cast<int>(device_.max_scratch_bytes)),
          "cuFuncSetAttribute");
      kernel.may_use_all_scratch = true;
    }
    return kernel.function;
  }

  const cuda::driver_api& api_ = cuda::driver();
  const device_info& device_;
  cuda::gpu_context& gpu_;
  int openmp_device_;
  CUstream stream_ = nullptr;
  CUevent event_ = nullptr;
  void* mailbox_ = nullptr;
  std::unordered_map<void*, known_kernel> kernels_;
  std::uint64_t closed_binaries_seen_ = 0;
  std::vector<void*> parameters_;
};

}  // namespace

std::unique_ptr<executor> open_accelerator(int number) {
  return std::make_unique<cuda_executor>(
      accelerators().devices.at(static_cast<std::size_t>(number)));
}

}  // namespace spanwise::detail
