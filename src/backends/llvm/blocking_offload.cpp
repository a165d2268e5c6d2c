#include "src/backends/llvm/blocking_offload.hpp"

#include <omp.h>

#include <algorithm>

#include <spanwise/error.hpp>

#include "src/backends/llvm/offload_hooks.hpp"

namespace spanwise::detail {

void* blocking_offload_executor::allocate(std::size_t bytes) {
  return omp_target_alloc(bytes, device_);  // GPU plugins align to 256 bytes or more.
}

void blocking_offload_executor::release(void* memory) noexcept { omp_target_free(memory, device_); }

void blocking_offload_executor::fill_zero(void* memory, std::size_t bytes) {
  // libomptarget's own memset uploads a zeroed copy of everything; doubling needs far less.
  static constexpr char zeros[4096] = {};
  std::size_t done = std::min(bytes, sizeof zeros);
  upload(memory, zeros, done);
  for (; done < bytes; done *= 2)
    copy(static_cast<char*>(memory) + done, device_, memory, device_, std::min(done, bytes - done));
}

void blocking_offload_executor::upload(void* device, const void* host, std::size_t bytes) {
  copy(device, device_, host, omp_get_initial_device(), bytes);
}

void blocking_offload_executor::download(void* host, const void* device, std::size_t bytes) {
  copy(host, omp_get_initial_device(), device, device_, bytes);
}

void blocking_offload_executor::launch(const region_call& call, std::size_t /*scratch_bytes*/) {
  launch_through_libomptarget(call);
}

void blocking_offload_executor::copy(void* to, int to_device, const void* from, int from_device,
                                     std::size_t bytes) const {
  if (omp_target_memcpy(to, from, bytes, 0, 0, to_device, from_device) != 0)
    refuse(errc::device_failure, "omp_target_memcpy of ", bytes, " bytes failed on OpenMP device ",
           device_);
}

}  // namespace spanwise::detail
