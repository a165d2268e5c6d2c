// Takes a call's arguments that are in host memory to the device, and its results back.
#pragma once

#include <spanwise/detail/contract/footprint.hpp>
#include <spanwise/detail/memory/temporaries.hpp>

namespace spanwise::detail {

/// A small result that a kernel's last team copies to the host itself.
struct delivery {
  const unsigned* from = nullptr;
  unsigned* to = nullptr;
  int words = 0;
  unsigned* completion = nullptr;  ///< As from `completion_flag`. If null, there is nothing to do.
};

/// Needs its queue held from start to end.
class SPANWISE_API host_arguments {
 public:
  host_arguments(queue_state& state, const label& name);
  ~host_arguments();
  host_arguments(const host_arguments&) = delete;
  host_arguments& operator=(const host_arguments&) = delete;

  /// Gives `memory` a packed copy on the device.
  void stage(footprint& memory, temporaries& room);
  /// Waits for the call's kernels. If one failed, the caller's memory keeps its values.
  void bring_results_back();

  /// For the kernel about to start, if it can tell when all its teams have finished: a word in
  /// which it should then store 1, so that the host need not wait for the driver. May be null.
  unsigned* completion_flag();
  /// The same, for a kernel that can also copy one result, which saves the driver's copy.
  delivery request_delivery();

 private:
  struct staged_footprint {
    footprint on_host;
    const footprint* on_device;
    std::size_t bytes;
    std::byte* in_mailbox;  ///< Its place there, or null.

    bool needs_copying_back() const {
      return on_host.purpose != use::read && in_mailbox != on_device->data;
    }
  };

  unsigned* new_completion_flag();
  bool last_kernel_reports() const;
  void wait_for_results();
  void bring_back(const staged_footprint& staged);

  queue_state& state_;
  const label& name_;
  std::size_t mailbox_mark_;
  bool may_be_in_use_ = false;
  unsigned* completion_flag_ = nullptr;
  std::int64_t launches_at_completion_ = 0;
  std::vector<staged_footprint> staged_;
};

}  // namespace spanwise::detail
