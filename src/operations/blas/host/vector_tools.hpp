// What the routines on vectors share: their kernels, their threads and their copies.
#pragma once

#include <climits>
#include <cstring>
#include <functional>

#include "src/operations/blas/host/buffer.hpp"
#include "src/operations/blas/host/platform.hpp"
#include "src/operations/blas/host/routines.hpp"

namespace spanwise::detail::blas {

template <class T>
const cpu::blas_kernels<T>& kernels() {
  return std::get<cpu::blas_kernels<T>>(cpu::blas_kernels_for(this_cpu().instructions));
}

/// For level 1, which has no error handler.
inline void require_memory(const char* routine, const char* name, const void* data) {
  if (data == nullptr) [[unlikely]]
    stop(routine, std::string(name) + " is a null pointer");
}

/// The threads that reading this many elements would repay. On a Zen 5, a thread reads its share
/// from the L2 cache in about the 2 us that it takes to start it and to hear back.
template <class T>
int threads_for(index elements) {
  constexpr index min_bytes_per_thread = 320 << 10;
  return static_cast<int>(
      std::clamp<index>(elements / (min_bytes_per_thread / index{sizeof(T)}), 1, INT_MAX));
}

/// Calls `body(first, end)` on equal shares of `count` items, which start at multiples of `unit`.
template <class Body>
void share_evenly(int useful_threads, index count, index unit, const Body& body) {
  if (useful_threads == 1) return body(index{0}, count);
  thread_team(useful_threads)
      .share_evenly(cpu::divide_up(count, unit), [&](index first, index end) {
        body(first * unit, std::min(end * unit, count));
      });
}

template <class T>
void copy_elements(index n, strided_vector<const std::type_identity_t<T>> from,
                   strided_vector<T> to) {
  if (from.step == 1 && to.step == 1) {
    std::memmove(to.data, from.data, static_cast<std::size_t>(n) * sizeof(T));
  } else {
    for (index i = 0; i < n; ++i) to[i] = from[i];
  }
}

/// Returns the elements side by side, in `spare` unless they are so already.
template <class T>
const T* contiguous(index n, strided_vector<const std::type_identity_t<T>> x, T* spare) {
  if (x.step == 1) return x.data;
  // Several elements a store, as the stores would set the pace.
  constexpr index together = 32 / sizeof(T);
  index i = 0;
  for (; i + together <= n; i += together) {
    T some[together];
    for (index j = 0; j < together; ++j) some[j] = x[i + j];
    std::memcpy(spare + i, some, sizeof some);
  }
  for (; i < n; ++i) spare[i] = x[i];
  return spare;
}

/// Whether the spans from the first to the last element meet.
template <class T>
bool spans_meet(index n, strided_vector<T> x, index m, strided_vector<T> y) {
  const auto [x_low, x_high] = std::minmax({&x[0], &x[n - 1]}, std::less<>());
  const auto [y_low, y_high] = std::minmax({&y[0], &y[m - 1]}, std::less<>());
  return !std::less<>()(x_high, y_low) && !std::less<>()(y_high, x_low);
}

/// Room for `n` elements in whole blocks, which keeps what follows aligned.
template <class T>
constexpr index padded(index n) {
  return cpu::round_up(n, cpu::sum_block_bytes / index{sizeof(T)});
}

}  // namespace spanwise::detail::blas
