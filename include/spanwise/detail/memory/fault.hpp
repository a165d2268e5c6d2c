// How a running kernel tells its queue that something went wrong.
#pragma once

#include <spanwise/error.hpp>
#include <spanwise/point.hpp>

namespace spanwise::detail {

enum class fault_kind : int {
  index_out_of_bounds,
  bad_range,
  bad_size,
  period_overflows,
  bad_reshape,
  item_counts_differ,
  incomplete_overwrite,
  unwritten_scratch,
  fixed_point_overflow,
  key_out_of_range,
  too_many_appended,
  no_room_to_append,
};

/// A broken rule. What `value` and `limit` mean depends on the kind.
struct fault {
  fault_kind kind;
  int axis;
  index_t value;
  index_t limit;
};

/// Lives in device memory, one to a queue, and is all zeros while nothing has failed.
struct fault_record {
  std::uint64_t ticket;           ///< Of the first launch that failed.
  std::uint64_t highest_failure;  ///< Complement of the lowest (item, text) that a body reported.
  int has_fault;
  int argument;
  index_t item;
  fault first_fault;
  alignas(64) unsigned char stand_in[1024];  ///< What an index into an empty view refers to.
};

/// For a fault that no single item caused.
inline constexpr index_t no_item = -1;

/// Tickets and failures keep the number of a text that the queue holds in their low bits.
inline constexpr int fault_text_bits = 16;

/// One launch's way to the record.
struct fault_sink {
  fault_record* record = nullptr;
  std::uint64_t ticket = 0;

  /// Launches on a queue run in order, so the first to claim the record is the first that failed.
  bool claim() const {
    std::uint64_t owner = 0;
    return __atomic_compare_exchange_n(&record->ticket, &owner, ticket, false, __ATOMIC_RELAXED,
                                       __ATOMIC_RELAXED) ||
           owner == ticket;
  }

  [[gnu::cold]] void report_failure(index_t item, int text) const {
    const std::uint64_t key = ~(static_cast<std::uint64_t>(item) << fault_text_bits | text);
    std::uint64_t seen = __atomic_load_n(&record->highest_failure, __ATOMIC_RELAXED);
    if (seen >= key || !claim()) return;
    while (seen < key && !__atomic_compare_exchange_n(&record->highest_failure, &seen, key, false,
                                                      __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
  }

  [[gnu::cold]] void report(fault what, int argument, index_t item) const {
    if (!claim() || __atomic_exchange_n(&record->has_fault, 1, __ATOMIC_RELAXED) != 0) return;
    record->argument = argument;
    record->item = item;
    record->first_fault = what;
  }
};

/// Host code has no record, and throws.
[[noreturn]] SPANWISE_API void throw_fault(fault what);

#if defined(_OPENMP) && defined(__clang__)
#pragma omp begin declare variant match(device = {kind(nohost)})
[[noreturn]] inline void throw_fault(fault) { __builtin_trap(); }
#pragma omp end declare variant
#endif

/// What a view in a checked build needs in order to say where it was misused.
struct checked_site {
  fault_sink sink;
  index_t item = 0;
  int argument = 0;
  bool is_scratch = false;

  void report(fault what) const {
    if (sink.record == nullptr) throw_fault(what);
    sink.report(what, argument, item);
  }
};

using view_site = std::conditional_t<checked_build, checked_site, nothing>;

// A checked build fills what should be written with this byte, and looks for it afterwards.
inline constexpr unsigned char poison_byte = 0xfa;

/// Real data holds the pattern by chance too often in integers of fewer than eight bytes.
template <class T>
inline constexpr bool poison_is_telling = sizeof(T) >= 8 || std::is_floating_point_v<T>;

template <class T>
void poison(T& value, unsigned char pattern = poison_byte) {
  __builtin_memset(static_cast<void*>(&value), pattern, sizeof(T));
}

template <class T>
bool is_poisoned(const T& value, unsigned char pattern = poison_byte) {
  unsigned char bytes[sizeof(T)];
  __builtin_memcpy(bytes, &value, sizeof(T));
  for (const unsigned char byte : bytes)
    if (byte != pattern) return false;
  return true;
}

}  // namespace spanwise::detail
