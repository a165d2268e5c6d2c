// The cost of a launch: a triad so short that its work does not count.
#include "bench/kernels/sections.hpp"

// These are defined in stream/triad.cpp.
namespace bench::stream_triad {
problem define(index n);
template <class Loops>
rep baseline(pointer_workspace& data);
#if BENCH_SPANWISE
rep prepare(array_workspace& data);
#endif
}  // namespace bench::stream_triad

namespace bench::runtime_launch {

constexpr char name[] = "Runtime_LAUNCH";

#if BENCH_PROBLEM

problem define(index n) {
  problem triad = stream_triad::define(n);
  triad.reference = [n](const dataset& data) {
    expected_values expected{"a", {}};
    for (index i = 0; i < n; ++i)
      expected.values.push_back(data.values("b")[i] + small_scalar * data.values("c")[i]);
    return expected;
  };
  return triad;
}

const registration added = add_kernel(name, define, {.reps = 2000, .size = 256, .position = 1});

#elif BENCH_CUDA

const registration added = BENCH_ADD_BASELINES(name, stream_triad::baseline);

#elif BENCH_SPANWISE

const registration added = add_spanwise(
    name, "elements", {{"default", stream_triad::prepare}, {"graph", stream_triad::prepare}});

#endif

}  // namespace bench::runtime_launch
