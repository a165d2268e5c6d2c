// The BLAS library's threads.
//
// The process has one pool of workers. A call borrows those that are free and works beside them,
// and its share shrinks with the number of calls. It takes no lock, and waits only for a worker
// that has started on its items. So it may come from any thread, from a parallel region, or from
// the child of a fork.
#include <linux/futex.h>
#include <strings.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <csignal>
#include <utility>
#include <vector>

#include <spanwise/detail/contract/ieee_mode.hpp>
#include "native/blas/cpu/work_sharing.hpp"
#include "src/interfaces/blas/cpus.hpp"
#include "src/interfaces/blas/lazy.hpp"
#include "src/interfaces/blas/settings.hpp"
#include "src/operations/blas/host/platform.hpp"

namespace spanwise::detail::blas {
namespace {

/// Bridges the gaps between a factorisation's calls, and soon leaves the cores to the program's own
/// threads. An estimate: about ten times what it takes to wake a thread.
constexpr std::chrono::microseconds usual_spin{500};

void pause_briefly() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

/// One run for each thread of a team. A thread takes its own if that is still there, and otherwise
/// the last that is.
class even_runs {
 public:
  static constexpr int max_runs = 256;

  even_runs(std::int64_t count, int runs) : count_(count), runs_(runs) {}

  std::optional<cpu::shared_range::run> take(int rank) {
    for (int other = runs_; other >= 0; --other) {
      const int run = other == runs_ ? rank : other;
      std::atomic<std::uint64_t>& word = taken_[run / 64];
      const std::uint64_t bit = std::uint64_t{1} << run % 64;
      if ((word.load(std::memory_order_relaxed) & bit) == 0 &&
          (word.fetch_or(bit, std::memory_order_relaxed) & bit) == 0)
        return {{start_of(run), start_of(run + 1)}};
    }
    return std::nullopt;
  }

 private:
  std::int64_t start_of(int run) const {
    return count_ / runs_ * run + std::min<std::int64_t>(run, count_ % runs_);
  }

  std::int64_t count_;
  int runs_;
  std::atomic<std::uint64_t> taken_[max_runs / 64] = {};
};

struct job {
  cpu::shared_range items;
  even_runs runs;
  bool is_even;
  const void* context;
  thread_team::run_function* body;
  cpu::flag_relay flags;

  /// The calling thread has rank 0.
  std::optional<cpu::shared_range::run> take(int rank) {
    return is_even ? runs.take(rank) : items.take();
  }
};

/// A thread of the pool. The call whose job it holds is the only one that talks to it.
class alignas(128) worker {
 public:
  /// False if another call has it, or the system has no thread to give.
  bool hire(job& work, int rank, const cpu_set& cpus, std::chrono::microseconds spin) {
    job* none = nullptr;
    if (job_.load(std::memory_order_relaxed) != nullptr ||
        !job_.compare_exchange_strong(none, &work))
      return false;
    if (!is_started_ && !start(cpus, spin)) {
      job_ = nullptr;
      return false;
    }
    rank_ = rank;
    announce(posted, asleep);
    return true;
  }

  /// Takes the job back if the worker has not started on it, and otherwise waits for its end.
  void dismiss() {
    if (phase expected = posted; !phase_.compare_exchange_strong(expected, idle))
      wait_while(working, awaited);
    job_ = nullptr;
  }

  worker* next_in_team = nullptr;

 private:
  /// In `asleep` the worker sleeps, and in `awaited` its caller does.
  enum phase : int { idle, asleep, posted, working, awaited };

  bool start(const cpu_set& cpus, std::chrono::microseconds spin) {
    spin_ = spin;
    // The program's signals are for its own threads. The new thread inherits this mask.
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (const int fault : {SIGSEGV, SIGBUS, SIGILL, SIGFPE}) sigdelset(&blocked, fault);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_t thread{};
    is_started_ = pthread_create(&thread, nullptr, serve, this) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (!is_started_) return false;
    cpus.apply_to(thread);
    pthread_setname_np(thread, "spanwise-blas");
    pthread_detach(thread);
    return true;
  }

  static void* serve(void* own) {
    worker& self = *static_cast<worker*>(own);
    const ieee_mode mode;
    for (;;) {
      self.wait_while(idle, asleep);
      if (phase expected = posted; !self.phase_.compare_exchange_strong(expected, working))
        continue;
      job& work = *self.job_;
      work.flags.collect([&] {
        while (const auto run = work.take(self.rank_))
          work.body(work.context, run->first, run->end);
      });
      self.announce(idle, awaited);
    }
  }

  // Not atomic::wait, whose table of waiters is shared with the program and copied by a fork.
  void wait_while(phase awake, phase sleeping) {
    const auto deadline = std::chrono::steady_clock::now() + spin_;
    while (phase_ == awake && std::chrono::steady_clock::now() < deadline) pause_briefly();
    if (phase_ != awake || !phase_.compare_exchange_strong(awake, sleeping)) return;
    while (phase_ == sleeping) syscall(SYS_futex, &phase_, FUTEX_WAIT_PRIVATE, sleeping, nullptr);
  }

  void announce(phase next, phase other_sleeps) {
    if (phase_.exchange(next) == other_sleeps)
      syscall(SYS_futex, &phase_, FUTEX_WAKE_PRIVATE, INT_MAX);
  }

  std::atomic<phase> phase_ = idle;
  std::atomic<job*> job_ = nullptr;
  int rank_ = 0;
  bool is_started_ = false;
  std::chrono::microseconds spin_{};
};

int thread_budget(const cpu_set& cpus) {
  return std::min(thread_count_in("OMP_NUM_THREADS").value_or(std::max(cpus.count(), 1)),
                  thread_count_in("OMP_THREAD_LIMIT").value_or(INT_MAX));
}

bool should_spin(const cpu_set& cpus, int budget) {
  return budget <= cpus.count() && strcasecmp(variable("OMP_WAIT_POLICY").c_str(), "passive") != 0;
}

class thread_pool {
 public:
  /// Returns the new team's share of the threads.
  int add_team() { return std::max(1, budget_ / ++teams_); }
  void remove_team() { --teams_; }

  void run(job& work, int helpers) {
    worker* team = nullptr;
    while (const auto own = work.take(0)) {
      // Workers that another call had may have come free since the last run.
      for (auto next = workers_.begin(); helpers > 0 && next != workers_.end(); ++next) {
        if (!next->hire(work, helpers, cpus_, spin_)) continue;
        next->next_in_team = std::exchange(team, &*next);
        --helpers;
      }
      work.body(work.context, own->first, own->end);
    }
    while (team != nullptr) std::exchange(team, team->next_in_team)->dismiss();
    work.flags.raise_here();
  }

 private:
  const cpu_set cpus_ = cpu_set::of_process();
  const int budget_ = thread_budget(cpus_);
  const std::chrono::microseconds spin_ =
      should_spin(cpus_, budget_) ? usual_spin : std::chrono::microseconds{};
  std::vector<worker> workers_ = std::vector<worker>(static_cast<std::size_t>(budget_ - 1));
  std::atomic<int> teams_ = 0;
};

constinit lazy<thread_pool> the_pool;

/// A child has none of the workers, and may be given other CPUs.
[[gnu::constructor]] void start_afresh_after_forks() {
  pthread_atfork(nullptr, nullptr, [] { the_pool.forget(); });
}

}  // namespace

thread_team::thread_team(int useful_threads)
    : size_(std::clamp(useful_threads, 1, the_pool.get().add_team())) {}

thread_team::~thread_team() { the_pool.get().remove_team(); }

void thread_team::share(std::int64_t count, const void* context, run_function* body,
                        bool evenly) const {
  const int most = evenly ? std::min(size_, even_runs::max_runs) : size_;
  const auto threads = static_cast<int>(std::min<std::int64_t>(most, count));
  if (threads <= 1) return body(context, 0, count);
  job work{{count, threads}, {count, threads}, evenly, context, body, {}};
  the_pool.get().run(work, threads - 1);
}

}  // namespace spanwise::detail::blas
