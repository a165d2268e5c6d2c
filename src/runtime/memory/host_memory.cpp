#include "src/runtime/memory/host_memory.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>
#include <new>

#include <spanwise/detail/memory/dispatch.hpp>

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

void copy_host_memory(std::byte* to, const std::byte* from, std::size_t bytes) {
#pragma omp parallel num_threads(std::min(omp_get_max_threads(), 8)) if (bytes >= \
                                                                             bytes_worth_threads)
  {
    const range own =
        block_of(static_cast<index_t>(bytes), omp_get_thread_num(), omp_get_num_threads());
    std::memcpy(to + own.begin, from + own.begin, static_cast<std::size_t>(own.end - own.begin));
  }
}

}  // namespace spanwise::detail
