// Host memory for arrays and for the CPU's temporaries.
#pragma once

#include <cstddef>

namespace spanwise::detail {

/// Aligned to 256 bytes. Returns null if there is no room.
void* allocate_host_memory(std::size_t bytes) noexcept;
void release_host_memory(void* memory) noexcept;

/// Large blocks are shared among the threads, so that pages start near those that will use them.
void zero_host_memory(void* memory, std::size_t bytes);

/// On up to eight threads, which is enough to keep up with a GPU's bus.
void copy_host_memory(std::byte* to, const std::byte* from, std::size_t bytes);

}  // namespace spanwise::detail
