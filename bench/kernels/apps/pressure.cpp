#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::pressure {
namespace {

namespace c = pressure_constants;

rep prepare(array_workspace& data) {
  const auto each = [&](const char* name) { return sw::elements(data.part(name)); };
  return [q = data.queue(), compression = each("compression"), coefficient = each("b"),
          pressure = each("pressure"), energy = each("energy"), volume = each("volume")] {
    sw::launch(q, sw::args(sw::overwrite(coefficient), sw::read(compression)),
               [](index, double& b, double mu) { b = c::gamma * (mu + 1); });
    sw::launch(q,
               sw::args(sw::overwrite(pressure), sw::read(coefficient), sw::read(energy),
                        sw::read(volume)),
               [](index, double& p, double b, double e, double v) {
                 const double t = std::fabs(b * e) < c::p_cut || v >= c::v_max ? 0 : b * e;
                 p = t < c::p_min ? c::p_min : t;
               });
  };
}

const registration added({spanwise_variant("Apps_PRESSURE", prepare,
                                           {"overwrite", "read", "elements"})});

}  // namespace
}  // namespace bench::kernels::pressure
