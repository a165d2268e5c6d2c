// A global that is made at its first use, without a lock.
#pragma once

#include <atomic>

namespace spanwise::detail::blas {

/// A static's guard could be held by another thread at a fork, and the child would wait for ever.
/// The value is never destroyed, because BLAS is called during exit too.
template <class T>
class lazy {
 public:
  /// Threads that race each construct a T, and all but one are discarded.
  T& get() {
    T* known = value_.load(std::memory_order_acquire);
    return known != nullptr ? *known : make();
  }

  /// Only while the process has one thread. The old value stays valid.
  void forget() { value_ = nullptr; }

 private:
  [[gnu::cold, gnu::noinline]] T& make() {
    T* known = nullptr;
    T* const made = new T;
    if (value_.compare_exchange_strong(known, made)) return *made;
    delete made;
    return *known;
  }

  std::atomic<T*> value_ = nullptr;
};

}  // namespace spanwise::detail::blas
