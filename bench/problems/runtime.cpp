// What the runtime itself costs, beside the CUDA runtime.
#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/suite/dataset.hpp"

namespace bench {
namespace {

expected_values copy_of_source(const dataset& data) {
  const double* source = data.values("source");
  return {"copy", {source, source + data.definition().size}};
}

problem tiny_launch(index n) {
  problem triad = stream_triad(n);
  triad.reference = [n](const dataset& data) {
    expected_values expected{"a", {}};
    for (index i = 0; i < n; ++i)
      expected.values.push_back(data.values("b")[i] + small_scalar * data.values("c")[i]);
    return expected;
  };
  return triad;
}

/// The result is 1 if the memory was there and aligned to 256 bytes.
problem allocation(index n) {
  return {.size = n,
          .buffers = {result("usable", 1, constant(0.0), checksum_share::plain)},
          .reference = [](const dataset&) { return expected_values{"usable", {1}}; }};
}

template <bool ToHost>
problem transfer(index n) {
  return {.size = n,
          .buffers = {input("source", n, tabulate(real)),
                      ToHost ? result("copy", n, constant(0.0), checksum_share::weighted)
                             : output("copy", n, constant(0.0))},
          .bytes_written = 8 * real(n),
          .tolerance = 0,
          .reference = copy_of_source};
}

}  // namespace

std::vector<kernel> runtime_kernels() {
  return {{"Runtime_LAUNCH", 2000, by_size(tiny_launch), 256, true},
          {"Runtime_ALLOCATE", 2000, by_size(allocation), 1 << 17, true},
          {"Runtime_UPLOAD", 2, by_size(transfer<false>), 1 << 25, true},
          {"Runtime_DOWNLOAD", 2, by_size(transfer<true>), 1 << 25, true}};
}

}  // namespace bench
