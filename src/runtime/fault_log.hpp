// The host's side of the faults that kernels report.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <spanwise/detail/fault.hpp>

#include "src/runtime/executor.hpp"

namespace spanwise::detail {

class fault_log {
 public:
  /// The next `collect` will read `record`, which is zeroed memory of `device`.
  fault_sink watch(executor& device, fault_record* record, const std::string& kernel_name);

  /// The number by which a kernel refers to `text` until the next `collect`.
  int keep_text(std::string_view text);

  /// The first failure since the last call, if any. The device must be idle.
  std::optional<error> collect(executor& device);

 private:
  fault_record* watched_ = nullptr;
  std::uint64_t launches_ = 0;
  std::vector<std::string> texts_;
  std::optional<error> uncollected_;
};

}  // namespace spanwise::detail
