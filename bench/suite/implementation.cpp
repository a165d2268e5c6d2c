#include "bench/suite/implementation.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace bench {

implementation over_pointers(const char* kernel, const char* variant, site runs_on,
                             const memory_space& space, rep (*prepare)(pointer_workspace&)) {
  return {.kernel = kernel,
          .variant = variant,
          .runs_on = runs_on,
          .prepare = [space, prepare](const dataset& initial, bool) {
            auto data = std::make_unique<pointer_workspace>(initial, space);
            rep run = prepare(*data);
            return trial{std::move(data), std::move(run)};
          }};
}

std::vector<implementation>& implementations() {
  static std::vector<implementation> all;
  return all;
}

const implementation& host_implementation(std::string_view kernel, std::string_view variant) {
  for (const implementation& candidate : implementations()) {
    if (candidate.kernel == kernel && candidate.variant == variant &&
        candidate.tuning == "default" && candidate.runs_on != site::device) {
      return candidate;
    }
  }
  throw std::logic_error(fmt::format("{} has no variant {} on the host", kernel, variant));
}

registration::registration(const std::vector<implementation>& added) {
  implementations().insert(implementations().end(), added.begin(), added.end());
}

}  // namespace bench
