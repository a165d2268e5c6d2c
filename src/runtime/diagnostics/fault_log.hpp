// The host's side of the faults that kernels report.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <spanwise/detail/memory/fault.hpp>

#include "src/runtime/queue/executor.hpp"

namespace spanwise::detail {

class fault_log {
 public:
  /// The next `collect` will read `record`, which is zeroed memory of `device`. A `recorded` launch
  /// runs later and repeatedly, so its texts are kept for good.
  fault_sink watch(executor& device, fault_record* record, const std::string& kernel_name,
                   bool recorded);
  bool is_watching() const { return watched_ != nullptr || uncollected_; }
  /// For a replay of recorded launches.
  void resume_watching(fault_record* record) { watched_ = record; }

  /// The number by which a kernel refers to `text` until the next `collect`.
  int keep_text(std::string_view text, bool recorded);

  /// The first failure since the last call, if any. The device must be idle.
  std::optional<error> collect(executor& device);

 private:
  const std::string& text_for(std::uint64_t key) const;

  fault_record* watched_ = nullptr;
  std::uint64_t launches_ = 0;
  std::vector<std::string> texts_, recorded_texts_;
  std::optional<error> uncollected_;
};

}  // namespace spanwise::detail
