#include "src/backends/cuda/staging.hpp"

#include <algorithm>

#include "src/runtime/memory/host_memory.hpp"

namespace spanwise::detail::cuda {

staging::staging(CUstream stream) : stream_(stream) {
  void* memory = nullptr;
  check(driver().cuMemHostAlloc(&memory, buffers * buffer_bytes, 0), "cuMemHostAlloc");
  pinned_ = static_cast<std::byte*>(memory);
}

staging::~staging() { driver().cuMemFreeHost(pinned_); }

void staging::upload(std::byte* device, const std::byte* host, std::size_t bytes) {
  for (std::size_t offset = 0; offset < bytes; offset += buffer_bytes) {
    const std::size_t piece = std::min(buffer_bytes, bytes - offset);
    last_use(offset).wait();
    copy_host_memory(buffer(offset), host + offset, piece);
    check(driver().cuMemcpyHtoDAsync(address_of(device + offset), buffer(offset), piece, stream_),
          "cuMemcpyHtoDAsync");
    last_use(offset).move_to_end_of(stream_);
  }
}

void staging::download(std::byte* host, const std::byte* device, std::size_t bytes) {
  std::size_t asked = 0;
  for (std::size_t offset = 0; offset < bytes; offset += buffer_bytes) {
    for (; asked < std::min(bytes, offset + buffers * buffer_bytes); asked += buffer_bytes) {
      check(driver().cuMemcpyDtoHAsync(buffer(asked), address_of(device + asked),
                                       std::min(buffer_bytes, bytes - asked), stream_),
            "cuMemcpyDtoHAsync");
      last_use(asked).move_to_end_of(stream_);
    }
    last_use(offset).wait();
    copy_host_memory(host + offset, buffer(offset), std::min(buffer_bytes, bytes - offset));
  }
}

}  // namespace spanwise::detail::cuda
