// A device driven through libomptarget alone. Every call blocks, which also orders queues.
#pragma once

#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail {

class blocking_offload_executor : public executor {
 public:
  explicit blocking_offload_executor(int openmp_device) : device_(openmp_device) {}

  void* allocate(std::size_t bytes) override;
  void release(void* memory) noexcept override;
  void fill_zero(void* memory, std::size_t bytes) override;
  void upload(void* device, const void* host, std::size_t bytes) override;
  void download(void* host, const void* device, std::size_t bytes) override;
  void launch(const region_call& call, std::size_t scratch_bytes) override;
  int openmp_device() const override { return device_; }

 private:
  void copy(void* to, int to_device, const void* from, int from_device, std::size_t bytes) const;

  int device_;
};

}  // namespace spanwise::detail
