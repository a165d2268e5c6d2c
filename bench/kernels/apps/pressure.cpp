#include <spanwise/fuse.hpp>

#include "bench/kernels/arrays.hpp"
#include "bench/kernels/sequence.hpp"

namespace bench::kernels::pressure {
namespace {

namespace c = pressure_constants;

template <bool Fused>
rep prepare(array_workspace& data) {
  const auto each = [&](const char* name) { return sw::elements(data.part(name)); };
  return in_sequence<Fused>(
      data.queue(),
      sw::kernel(sw::args(sw::overwrite(each("b")), sw::read(each("compression"))),
                 [](index, double& b, double mu) { b = c::gamma * (mu + 1); }),
      sw::kernel(sw::args(sw::overwrite(each("pressure")), sw::read(each("b")),
                          sw::read(each("energy")), sw::read(each("volume"))),
                 [](index, double& p, double b, double e, double v) {
                   const double t = std::fabs(b * e) < c::p_cut || v >= c::v_max ? 0 : b * e;
                   p = t < c::p_min ? c::p_min : t;
                 }));
}

const registration added({spanwise_variant("Apps_PRESSURE", prepare<false>,
                                           {"overwrite", "read", "elements"}),
                          spanwise_variant("Apps_PRESSURE", prepare<true>, {}, "fused"),
                          graph_variant("Apps_PRESSURE", prepare<true>)});

}  // namespace
}  // namespace bench::kernels::pressure
