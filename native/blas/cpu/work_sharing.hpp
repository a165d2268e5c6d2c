// What threads need to share one computation, whether they are OpenMP's or the BLAS library's.
#pragma once

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdint>
#include <optional>

namespace spanwise::detail::cpu {

/// Hands out the items from 0 up to `count`. A few runs for each thread even out cores of unequal
/// speed.
class shared_range {
 public:
  struct run {
    std::int64_t first, end;
  };

  shared_range(std::int64_t count, int threads)
      : count_(count), length_((count - 1) / (runs_per_thread * threads) + 1) {}

  std::optional<run> take() {
    const std::int64_t first = next_.fetch_add(length_, std::memory_order_relaxed);
    if (first >= count_) return std::nullopt;
    return run{first, std::min(first + length_, count_)};
  }

 private:
  static constexpr std::int64_t runs_per_thread = 16;
  std::int64_t count_, length_;
  std::atomic<std::int64_t> next_ = 0;
};

/// Carries floating-point exceptions from the threads that met them to the one that made the call.
class flag_relay {
 public:
  /// Runs `work` with no traps, and leaves this thread's flags as they were.
  template <class Work>
  void collect(Work work) {
    std::fenv_t before;
    std::feholdexcept(&before);
    work();
    raised_.fetch_or(std::fetestexcept(FE_ALL_EXCEPT), std::memory_order_relaxed);
    std::fesetenv(&before);
  }

  /// After every `collect` has finished. Traps if this thread has asked for that.
  void raise_here() const { std::feraiseexcept(raised_.load(std::memory_order_relaxed)); }

 private:
  std::atomic<int> raised_ = 0;
};

}  // namespace spanwise::detail::cpu
