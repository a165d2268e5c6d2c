#include "src/runtime/host_memory.hpp"

#include <cstring>
#include <new>

#include <spanwise/detail/dispatch.hpp>

namespace spanwise::detail {
namespace {

constexpr std::align_val_t host_alignment{256};
constexpr std::size_t bytes_worth_threads = std::size_t{1} << 20;

}  // namespace

void* allocate_host_memory(std::size_t bytes) noexcept {
  return ::operator new(bytes, host_alignment, std::nothrow);
}

void release_host_memory(void* memory) noexcept { ::operator delete(memory, host_alignment); }

void zero_host_memory(void* memory, std::size_t bytes) {
  if (bytes < bytes_worth_threads) {
    std::memset(memory, 0, bytes);
    return;
  }
  auto* const first = static_cast<std::byte*>(memory);
  const block_function zero = [](const void* context, index_t begin, index_t end) noexcept {
    std::memset(*static_cast<std::byte* const*>(context) + begin, 0,
                static_cast<std::size_t>(end - begin));
  };
  run_on_host_threads(static_cast<index_t>(bytes), zero, static_cast<const void*>(&first));
}

}  // namespace spanwise::detail
