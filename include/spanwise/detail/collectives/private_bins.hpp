// The bins in which a team, or a host thread, adds up a small target before it passes the totals
// on.
#pragma once

#include <cstddef>
#include <cstdint>

#include <spanwise/offload/atomic.hpp>
#include <spanwise/point.hpp>

namespace spanwise::detail {

inline constexpr int binning_threads = 256;

/// On the host a bin is a `T`. A GPU's shared memory adds 32 bits in one instruction and 64 only in
/// a retry loop, so there a wide bin is three words: a count of ones, and the halves of all else.
template <class T>
struct private_bins {
  using bin = std::make_unsigned_t<T>;  // So that sums wrap.
  static constexpr int bytes_each = sizeof(T) == 4 ? 4 : 12;
  static constexpr bool in_words = gpu_pass && sizeof(T) == 8;

  int count = 0;  ///< 0 if additions go straight to the target.
  int offset = 0;
  // Set by the kernel.
  void* memory = nullptr;
  unsigned* ones_added = nullptr;  ///< By this thread.

  SPANWISE_DETAIL_INLINE void add(index_t element, T addend) const {
    const auto value = static_cast<bin>(addend);
    if constexpr (!gpu_pass) {
      bins()[element] += value;
    } else if constexpr (!in_words) {
      atomic_add(bins()[element], value);
    } else if (value == 1 && *ones_added < most_ones) {
      // With no carry to look for, NVIDIA adds a whole warp's ones to a bin at once.
      ++*ones_added;
      atomic_add(words(0)[element], 1U);
    } else {
      const auto low = static_cast<std::uint32_t>(value);
      const bool carries = atomic_add(words(1)[element], low) > ~low;
      if (const auto high = static_cast<std::uint32_t>((value >> 32) + carries); high != 0)
        atomic_add(words(2)[element], high);
    }
  }

  SPANWISE_DETAIL_INLINE void clear(int first, int step) const {
    for (int element = first; element < count; element += step) {
      if constexpr (in_words) {
        words(0)[element] = words(1)[element] = words(2)[element] = 0;
      } else {
        bins()[element] = 0;
      }
    }
  }

  SPANWISE_DETAIL_INLINE void pass_on(T* target, int first, int step) const {
    for (int element = first; element < count; element += step)
      if (const bin sum = total(element); sum != 0)
        atomic_add(target[element], static_cast<T>(sum));
  }

 private:
  static constexpr unsigned most_ones = UINT32_MAX / binning_threads;

  SPANWISE_DETAIL_INLINE bin total(int element) const {
    if constexpr (in_words) {
      return (bin{words(2)[element]} << 32 | words(1)[element]) + words(0)[element];
    } else {
      return bins()[element];
    }
  }

  bin* bins() const { return static_cast<bin*>(memory); }
  std::uint32_t* words(index_t which) const {
    return static_cast<std::uint32_t*>(memory) + which * count;
  }
};

/// Bins of 64 bits that tell when they wrap round. On a GPU each is two words.
struct wrapping_bins {
  static constexpr int bytes_each = 8;

  int count = 0;  ///< 0 if additions go straight to the target.
  int offset = 0;
  void* memory = nullptr;  ///< Set by the kernel.

  /// Returns how many times 2^64 the bin has lost: -1, 0 or 1.
  SPANWISE_DETAIL_INLINE int add(index_t bin, std::int64_t addend) const {
    if constexpr (gpu_pass) {
      const auto low = static_cast<std::uint32_t>(addend);
      const std::int64_t high = (addend >> 32) + (atomic_add(words()[bin], low) > ~low ? 1 : 0);
      if (high == 0) return 0;
      const std::int64_t after =
          high + static_cast<std::int32_t>(
                     atomic_add(words()[count + bin], static_cast<std::uint32_t>(high)));
      return after > INT32_MAX ? 1 : after < INT32_MIN ? -1 : 0;
    } else {
      if (!__builtin_add_overflow(wholes()[bin], addend, &wholes()[bin])) return 0;
      return addend < 0 ? -1 : 1;
    }
  }

  SPANWISE_DETAIL_INLINE void clear(int first, int step) const {
    for (int bin = first; bin < count; bin += step) {
      if constexpr (gpu_pass) {
        words()[bin] = words()[count + bin] = 0;
      } else {
        wholes()[bin] = 0;
      }
    }
  }

  SPANWISE_DETAIL_INLINE std::int64_t total(int bin) const {
    if constexpr (!gpu_pass) return wholes()[bin];
    return static_cast<std::int64_t>(std::uint64_t{words()[count + bin]} << 32 | words()[bin]);
  }

 private:
  std::int64_t* wholes() const { return static_cast<std::int64_t*>(memory); }
  std::uint32_t* words() const { return static_cast<std::uint32_t*>(memory); }
};

}  // namespace spanwise::detail
