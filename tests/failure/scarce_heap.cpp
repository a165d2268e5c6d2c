#include "tests/failure/scarce_heap.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>
#include <utility>

namespace {

thread_local long allocations_left = 0;

void* scarce(std::size_t bytes, std::align_val_t alignment = {}) noexcept {
  void* memory = nullptr;
  if (std::exchange(allocations_left, std::max(allocations_left - 1, 0L)) == 1) return nullptr;
  const auto step = std::max(static_cast<std::size_t>(alignment), alignof(std::max_align_t));
  return posix_memalign(&memory, step, std::max<std::size_t>(bytes, 1)) == 0 ? memory : nullptr;
}

void* or_throw(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

bool fail_allocation_number(long count) { return std::exchange(allocations_left, count) > 0; }

// Every form is here, as a sanitizer's own would not pair with ours.
void* operator new(std::size_t bytes) { return or_throw(scarce(bytes)); }
void* operator new(std::size_t bytes, std::align_val_t to) { return or_throw(scarce(bytes, to)); }
void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept { return scarce(bytes); }
void* operator new(std::size_t bytes, std::align_val_t to, const std::nothrow_t&) noexcept {
  return scarce(bytes, to);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
