#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "bench/suite/problem.hpp"

namespace bench {

/// Uninitialised and aligned to a cache line, so that the threads that fill it place its pages.
void* allocate_on_host(std::size_t bytes);
void release_on_host(void* data);
void copy_on_host(void* to, const void* from, std::size_t bytes);

using owned_memory = std::unique_ptr<void, void (*)(void*)>;

inline owned_memory host_memory(std::size_t bytes) {
  return {allocate_on_host(bytes), release_on_host};
}

/// A problem's initial values, on the host. Variants work on copies.
class dataset {
 public:
  /// `definition` must outlive this object.
  explicit dataset(const problem& definition);

  const problem& definition() const { return *definition_; }

  /// Where the buffer stands in the problem's list. Throws if it has no such name, or if `type`
  /// is given and is not its element type.
  std::size_t slot_of(std::string_view name, const std::type_info* type = nullptr) const;

  const void* data(std::size_t slot) const { return values_[slot].get(); }
  void* data(std::size_t slot) { return values_[slot].get(); }

  template <class T = double>
  const T* values(std::string_view name) const {
    return static_cast<const T*>(data(slot_of(name, &typeid(T))));
  }

 private:
  const problem* definition_;
  std::vector<owned_memory> values_;
};

}  // namespace bench
