// Which CPUs the process may use.
#pragma once

#include <pthread.h>
#include <sched.h>

namespace spanwise::detail::blas {

class cpu_set {
 public:
  /// Of a thread, by its id; 0 is the calling one. Empty if the system does not tell.
  static cpu_set of_thread(pid_t thread);

  /// What taskset, a launcher or the program has left to the process. Where OpenMP has pinned its
  /// threads, it is what they were spread over.
  static cpu_set of_process();

  int count() const { return CPU_COUNT_S(sizeof words_, words_); }
  void add(int cpu) { CPU_SET_S(static_cast<unsigned>(cpu), sizeof words_, words_); }
  void add(const cpu_set& other) { CPU_OR_S(sizeof words_, words_, words_, other.words_); }

  /// If the system refuses, the thread stays where it is.
  void apply_to(pthread_t thread) const { pthread_setaffinity_np(thread, sizeof words_, words_); }

 private:
  cpu_set_t words_[8192 / CPU_SETSIZE] = {};  // As many as Linux can be built for.
};

}  // namespace spanwise::detail::blas
