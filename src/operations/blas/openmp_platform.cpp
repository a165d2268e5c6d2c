// Gives the host's BLAS routines OpenMP's threads, and exceptions.
#include <omp.h>

#include <exception>

#include <spanwise/detail/contract/ieee_mode.hpp>

#include "native/blas/cpu/gemm.hpp"
#include "native/blas/cpu/work_sharing.hpp"
#include "src/operations/blas/host/platform.hpp"
#include "src/operations/chosen_instruction_set.hpp"

namespace spanwise::detail::blas {

const processor& this_cpu() {
  static const processor found{cpu::choose_instruction_set(), cpu::l2_cache_bytes()};
  return found;
}

void stop(const char* routine, const std::string& message) {
  refuse(errc::invalid_argument, routine, ": ", message);
}

void stop_without_memory(std::size_t bytes) {
  refuse(errc::out_of_memory, "the host has no memory for ", bytes, " bytes of BLAS workspace");
}

thread_team::thread_team(int useful_threads)
    : size_(omp_get_active_level() < omp_get_max_active_levels()
                ? std::clamp(useful_threads, 1, omp_get_max_threads())
                : 1) {}

thread_team::~thread_team() {}  // NOLINT(performance-trivially-destructible): the pool's is not.

void thread_team::share(std::int64_t count, const void* context, run_function* body,
                        bool evenly) const {
  const auto threads = static_cast<int>(std::min<std::int64_t>(size_, count));
  if (threads <= 1) return body(context, 0, count);

  cpu::shared_range items(count, threads);
  cpu::flag_relay flags;
  std::exception_ptr failure;
  std::atomic_flag has_failed;
#pragma omp parallel num_threads(threads)
  flags.collect([&] {
    const ieee_mode mode;
    const std::int64_t rank = omp_get_thread_num(), ranks = omp_get_num_threads();
    const auto start = [&](std::int64_t of) {
      return count / ranks * of + std::min(of, count % ranks);
    };
    try {
      if (evenly) return body(context, start(rank), start(rank + 1));
      while (const auto run = items.take()) body(context, run->first, run->end);
    } catch (...) {
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
  flags.raise_here();
}

}  // namespace spanwise::detail::blas
