#include "src/runtime/diagnostics/unfinished_kernels.hpp"

#include <algorithm>

namespace spanwise::detail {

void unfinished_kernels::add(const label& name) {
  const std::size_t place = count_ % most_kept;
  if (place == latest_.size()) latest_.emplace_back();
  latest_[place].assign(name);
  ++count_;
}

std::string unfinished_kernels::text() const {
  const std::size_t forgotten = count_ - std::min(count_, most_kept);
  std::string list = forgotten == 0 ? "" : join({forgotten, " earlier ones"});
  std::vector<std::string> listed;
  for (std::size_t number = forgotten; number < count_; ++number) {
    const std::string name = latest_[number % most_kept].text();
    if (std::ranges::find(listed, name) != listed.end()) continue;
    list += list.empty() ? name : ", " + name;
    listed.push_back(name);
  }
  return list;
}

}  // namespace spanwise::detail
