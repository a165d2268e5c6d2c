#include "bench/kernels/arrays.hpp"

namespace bench {

array_workspace::array_workspace(const dataset& initial, bool on_device)
    : workspace(initial), queue_(on_device ? sw::backend::gpu : sw::backend::cpu) {}

implementation spanwise_variant(const char* kernel, rep (*prepare)(array_workspace&),
                                std::vector<std::string> features, const char* tuning) {
  return {.kernel = kernel,
          .variant = "Spanwise",
          .tuning = tuning,
          .runs_on = site::either,
          .prepare =
              [prepare](const dataset& initial, bool on_device) {
                auto data = std::make_unique<array_workspace>(initial, on_device);
                rep run = prepare(*data);
                return trial{std::move(data), std::move(run)};
              },
          .features = std::move(features)};
}

}  // namespace bench
