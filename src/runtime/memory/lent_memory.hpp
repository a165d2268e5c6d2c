// The caller's memory, while it is the host side of a mirror or of a loan.
#pragma once

#include <vector>

#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::detail {

/// The device's copy is packed, so gaps between the caller's elements are never written.
class lent_memory {
 public:
  /// `is_copied` says that kernels use a copy of it, rather than the memory itself.
  lent_memory(const footprint& memory, lender from, bool is_copied);

  std::byte* data() const;
  const footprint& on_host() const { return on_host_; }
  bool is_dense() const;

  /// 0 if the caller's container no longer has it, and otherwise a number for the one that has.
  variable_id holder() const;
  /// Throws unless there is one.
  void require_holder(const label& cause) const;

  /// Whether the caller has written it since the last call, without saying so. Only small memory is
  /// watched, such as a few parameters, which cost next to nothing to compare at every launch.
  bool was_written_unannounced() const;
  void accept_writes();

  void upload(queue_state& user, std::byte* device, const label& cause) const;
  /// Elements that were written unannounced keep their values.
  void download(queue_state& user, const std::byte* device, const label& cause);

 private:
  footprint on_host_, packed_;
  std::size_t bytes_;
  lender lender_;
  mutable variable_id last_holder_ = 1;
  std::vector<std::byte> last_seen_;
};

}  // namespace spanwise::detail
