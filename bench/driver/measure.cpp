#include "bench/driver/measure.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <exception>
#include <thread>
#include <utility>

#include "bench/suite/ranks.hpp"
#include "bench/suite/verify.hpp"

namespace bench {
namespace {

// A batch must be much longer than the wait that ends it. A slow contender takes fewer batches, and
// stops once it has used `sampling_seconds`.
constexpr double least_batch_seconds = 0.004;
constexpr double sampling_seconds = 0.3;

// Longer than OpenBLAS's idle threads spin.
constexpr std::chrono::milliseconds settling_time{120};

// Idle threads spin for a while, and slow down another pool on the same cores. This is the pool
// that ran last. It is global because the spinning outlasts a job.
thread_pool spinning = thread_pool::openmp;

// One contender during one pass.
class runner {
 public:
  runner(contender& record, const dataset& initial, const std::vector<expected_values>& expected)
      : record_(record), expected_(expected) {
    attempt([&] {
      trial_ = record.method->prepare(initial, record.on_device);
      record.path = trial_.path;
    });
  }

  /// Runs a step, unless an earlier one threw.
  template <class Step>
  void attempt(Step step) {
    if (stopped_) return;
    try {
      step();
    } catch (const std::exception& error) {
      if (ranks::count() > 1) throw;  // The others cannot go on without this one.
      stopped_ = true;
      fail(error.what());
    }
  }

  void verify_one_rep() {
    trial_.data->reset();
    seconds_per_rep_ = time(1);
    if (record_.method->threads != thread_pool::openmp) spinning = thread_pool::several;
    compare("after one rep");
  }

  /// Times one more batch, if the contender has time left.
  void sample() {
    if (sampled_seconds_ >= sampling_seconds) return;
    take_over_cores(true);
    const index most_reps = trial_.data->definition().most_reps;
    for (;;) {
      auto reps =
          static_cast<index>(1.25 * least_batch_seconds / std::max(seconds_per_rep_, 1e-7)) + 1;
      if (most_reps != 0) {
        reps = std::min(reps, most_reps);
        trial_.data->reset();
      }
      const double seconds = time(reps);
      seconds_per_rep_ = seconds / real(reps);
      sampled_seconds_ += seconds;
      // The first rep's time includes loading code, so the first batches are short: a warm-up.
      if (seconds >= least_batch_seconds || reps == most_reps) break;
    }
    record_.samples.push_back(seconds_per_rep_);
  }

  /// RAJAPerf's run: all the reps, from the initial values. Returns its checksum.
  long double run_all(index reps, bool may_warm_up) {
    take_over_cores(may_warm_up);
    trial_.data->reset();
    const double seconds = reps == 0 ? 0 : time(reps);
    const long double sum = checksum(*trial_.data);
    record_.pass_seconds.push_back(seconds);
    record_.checksum += sum;
    if (reps == 0) return sum;
    record_.samples.push_back(seconds / real(reps));
    if (reps == 1 || !trial_.data->definition().accumulates) compare("after the timed reps");
    if (!std::isfinite(sum)) fail("the checksum is not finite");
    return sum;
  }

  void fail(std::string why) {
    if (record_.failure.empty()) record_.failure = std::move(why);
  }

  const contender& record() const { return record_; }

 private:
  /// Waits until the other pool's threads have stopped spinning. It runs untimed reps meanwhile if
  /// it may, because a batch that follows a sleep is slower.
  void take_over_cores(bool may_warm_up) {
    const thread_pool mine = record_.method->threads;
    if (std::exchange(spinning, mine) == mine) return;
    if (!may_warm_up) return std::this_thread::sleep_for(settling_time);
    using seconds = std::chrono::duration<double>;
    const auto start = std::chrono::steady_clock::now();
    for (seconds spent{}; spent < settling_time;) {
      time(1);
      spent = seconds(ranks::highest(seconds(std::chrono::steady_clock::now() - start).count()));
    }
  }

  /// Every rank gets the slowest one's time, and so they all make the same choices.
  double time(index reps) const {
    // Two pools of spinning threads on the same cores would slow each other.
    if (record_.method->threads != thread_pool::openmp)
      omp_pause_resource(omp_pause_soft, omp_get_initial_device());
    ranks::barrier();
    const auto start = std::chrono::steady_clock::now();
    index left = reps;
    for (; trial_.run_batch && left >= trial_.batch; left -= trial_.batch) trial_.run_batch();
    for (; left > 0; --left) trial_.run();
    trial_.data->wait();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    return ranks::highest(elapsed.count());
  }

  void compare(const char* when) {
    const double tolerance = record_.method->bitwise ? 0 : trial_.data->definition().tolerance;
    const std::string mismatch = first_mismatch(*trial_.data, expected_, tolerance);
    if (!mismatch.empty()) fail(fmt::format("{}, {}", when, mismatch));
  }

  contender& record_;
  const std::vector<expected_values>& expected_;
  trial trial_;
  bool stopped_ = false;
  double seconds_per_rep_ = 0, sampled_seconds_ = 0;
};

void verify_and_sample(std::vector<runner>& runners, const options& settings) {
  for (runner& one : runners) one.attempt([&] { one.verify_one_rep(); });
  if (settings.check_reps) return;
  for (int batch = 0; batch < settings.most_batches; ++batch) {
    for (runner& one : runners) one.attempt([&] { one.sample(); });
  }
}

// The reference covers one rep. Where reps add up, the checksums after all of them must agree.
void run_all_reps(std::vector<runner>& runners, const job& work, const options& settings) {
  const bool may_warm_up = !settings.skip_warmup && !settings.check_reps;
  const contender* first = nullptr;
  long double first_sum = 0;
  for (runner& one : runners) {
    one.attempt([&] {
      const long double sum = one.run_all(work.reps, may_warm_up);
      if (!work.definition.accumulates || !one.record().failure.empty()) return;
      if (first == nullptr) {
        first = &one.record();
        first_sum = sum;
      } else if (std::abs(sum - first_sum) >
                 work.definition.tolerance * real(work.reps) * std::abs(first_sum)) {
        one.fail(fmt::format("after the timed reps, the checksum is {} but that of {} is {}",
                             static_cast<double>(sum), first->method->variant,
                             static_cast<double>(first_sum)));
      }
    });
  }
}

void hear_from_all_ranks(contender& record) {
  record.rank_checksums.clear();
  for (const std::string& text : ranks::gathered(fmt::format("{:.21g}", record.checksum)))
    record.rank_checksums.push_back(std::strtold(text.c_str(), nullptr));
  const std::vector<std::string> failures = ranks::gathered(record.failure);
  for (std::size_t rank = 0; rank < failures.size() && record.failure.empty(); ++rank) {
    if (!failures[rank].empty())
      record.failure = fmt::format("on rank {}, {}", rank, failures[rank]);
  }
}

}  // namespace

void measure(job& work, const options& settings) {
  try {
    const dataset initial(work.definition);
    const std::vector<expected_values> expected = expected_outputs(work.kernel, initial);
    std::vector<runner> runners;
    runners.reserve(work.contenders.size());
    for (contender& record : work.contenders) runners.emplace_back(record, initial, expected);

    if (!settings.skip_warmup) verify_and_sample(runners, settings);
    run_all_reps(runners, work, settings);
    if (settings.skip_warmup) verify_and_sample(runners, settings);
  } catch (const std::exception& error) {
    if (ranks::count() > 1) throw;
    for (contender& record : work.contenders)
      record.failure = fmt::format("no reference: {}", error.what());
  }
  for (contender& record : work.contenders) hear_from_all_ranks(record);
}

}  // namespace bench
