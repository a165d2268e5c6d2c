// A GPU reports that something failed, but not what. These are the kernels that it may have been.
#pragma once

#include <string>
#include <vector>

#include "src/runtime/diagnostics/kept_label.hpp"

namespace spanwise::detail {

class unfinished_kernels {
 public:
  void add(const label& name);
  void clear() { count_ = 0; }
  bool empty() const { return count_ == 0; }

  /// Their names, each once, oldest first.
  std::string text() const;

 private:
  static constexpr std::size_t most_kept = 64;

  std::vector<kept_label> latest_;  ///< A ring, whose texts keep their room from lap to lap.
  std::size_t count_ = 0;
};

}  // namespace spanwise::detail
