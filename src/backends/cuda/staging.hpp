// Large copies between pageable memory and a GPU. The driver would stage them with one thread,
// which is slower than the bus; here several fill one pinned buffer while the bus empties another.
#pragma once

#include <array>

#include "src/backends/cuda/objects.hpp"

namespace spanwise::detail::cuda {

/// Every call needs the stream's context to be current.
class staging {
 public:
  static constexpr std::size_t buffer_bytes = std::size_t{4} << 20;

  explicit staging(CUstream stream);
  ~staging();
  staging(const staging&) = delete;
  staging& operator=(const staging&) = delete;

  /// These have finished with the host's memory when they return.
  void upload(std::byte* device, const std::byte* host, std::size_t bytes);
  void download(std::byte* host, const std::byte* device, std::size_t bytes);

 private:
  static constexpr std::size_t buffers = 3;

  /// For the piece of a copy that starts at `offset`.
  std::byte* buffer(std::size_t offset) const {
    return pinned_ + offset % (buffers * buffer_bytes);
  }
  stream_marker& last_use(std::size_t offset) {
    return last_uses_[offset / buffer_bytes % buffers];
  }

  CUstream stream_;
  std::array<stream_marker, buffers> last_uses_{stream_marker(CU_EVENT_DISABLE_TIMING),
                                                stream_marker(CU_EVENT_DISABLE_TIMING),
                                                stream_marker(CU_EVENT_DISABLE_TIMING)};
  std::byte* pinned_ = nullptr;
};

}  // namespace spanwise::detail::cuda
