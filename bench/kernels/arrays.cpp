#include "bench/kernels/arrays.hpp"

#include <spanwise/recording.hpp>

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

implementation graph_variant(const char* kernel, rep (*prepare)(array_workspace&)) {
  implementation recorded = spanwise_variant(kernel, prepare, {}, "graph");
  recorded.runs_on = site::device;
  recorded.prepare = [direct = recorded.prepare](const dataset& initial, bool on_device) {
    trial result = direct(initial, on_device);
    const sw::queue& q = static_cast<array_workspace&>(*result.data).queue();
    const auto replaying = [&, one = result.run](index reps) -> rep {
      const sw::recording all(q, [&] {
        for (index i = 0; i < reps; ++i) one();
      });
      return [all] { all.replay(); };
    };
    result.batch = 16;
    result.run_batch = replaying(result.batch);
    result.run = replaying(1);
    return result;
  };
  return recorded;
}

}  // namespace bench
