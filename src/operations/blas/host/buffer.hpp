// Memory that a BLAS call needs until it returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "src/operations/blas/host/platform.hpp"

namespace spanwise::detail::blas {

/// Uninitialised. A small one lies in the object, so that a small call does not use the heap.
class buffer {
 public:
  static constexpr std::size_t alignment = 64;

  explicit buffer(std::size_t bytes) : data_(local_) {
    if (bytes <= sizeof local_) return;
    // glibc's aligned_alloc leaves fragments that keep it from using a freed block again.
    std::size_t room = bytes + alignment;
    data_ = heap_ = std::malloc(room);
    if (heap_ == nullptr) stop_without_memory(bytes);
    std::align(alignment, bytes, data_, room);
  }
  ~buffer() {
    if (heap_ != nullptr) std::free(heap_);
  }
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;

  void* data() const { return data_; }

 private:
  alignas(alignment) std::byte local_[4096];
  void* heap_ = nullptr;
  void* data_;
};

template <class T>
class buffer_of {
 public:
  explicit buffer_of(std::int64_t count) : bytes_(static_cast<std::size_t>(count) * sizeof(T)) {}

  T* data() const { return static_cast<T*>(bytes_.data()); }
  T& operator[](std::int64_t i) const { return data()[i]; }

 private:
  buffer bytes_;
};

}  // namespace spanwise::detail::blas
