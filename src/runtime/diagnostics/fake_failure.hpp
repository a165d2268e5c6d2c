// SPANWISE_FAKE_FAILURE, with which tests see how a program takes a missing or failing GPU.
#pragma once

#include <cstdint>

namespace spanwise::detail {

class fake_failure {
 public:
  enum kind { none, no_gpu, allocation, copy, launch, kernel };

  /// Throws if the variable is malformed, or if strict mode is on too.
  static fake_failure from_environment();

  bool is_set() const { return kind_ != none; }
  bool hides_gpus() const { return kind_ == no_gpu; }

  /// Counts one of a queue's allocations, copies, launches or kernels. True for the one to fail.
  bool strikes(kind event) { return event == kind_ && --left_ == 0; }

 private:
  kind kind_ = none;
  std::int64_t left_ = 0;
};

/// How every faked failure's message ends.
inline constexpr const char* faked = "SPANWISE_FAKE_FAILURE asks for that";

}  // namespace spanwise::detail
