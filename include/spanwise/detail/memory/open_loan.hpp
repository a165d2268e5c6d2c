// The runtime's half of a loan.
#pragma once

#include <spanwise/detail/memory/queue_call.hpp>

namespace spanwise::detail {

/// The borrower's work is invisible, so a loan counts its outputs as written whenever that work may
/// be about to run: when it begins, and each time that it is resumed.
class SPANWISE_API open_loan {
 public:
  /// `waits` says that the borrower's work is not ordered with the queue's.
  open_loan(const queue& where, bool waits);
  ~open_loan();
  open_loan(const open_loan&) = delete;
  open_loan& operator=(const open_loan&) = delete;

  /// Before the call is made: mirrors host memory, so that it is recognised when passed again.
  void mirror_host_memory(const label& name, std::span<footprint> footprints);
  /// For the call over those footprints, which lives until `end`.
  void begin(queue_call& call);
  /// Sends what the host has changed since, and waits for the work that the queue has been given.
  void resume() const;
  /// Copies host memory back.
  void end();

  const queue& where() const { return queue_; }

  /// Resumes each loan that this thread has for its own target regions.
  static void resume_all();

 private:
  void close() noexcept;

  queue queue_;
  bool waits_;
  queue_call* call_ = nullptr;
  mutable std::int64_t launches_waited_for_ = -1;
  std::span<footprint> footprints_;
  std::vector<std::shared_ptr<storage>> mirrors_;
  std::vector<std::shared_ptr<storage>> returned_;  ///< The call still has these locked.
  open_loan* older_ = nullptr;                      ///< Of the same thread.
};

}  // namespace spanwise::detail
