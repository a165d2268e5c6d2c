#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::ltimes {
namespace {

using namespace ltimes_constants;

rep prepare(array_workspace& data) {
  const index zones = data.extent();
  const auto phis = data.part("phi").reshaped(zones, groups, moments);
  const auto ells = data.part("ell").reshaped(moments, directions);
  const auto psis = data.part("psi").reshaped(zones, groups, directions);
  return [=, q = data.queue()] {
    sw::launch(q, sw::args(sw::update(sw::elements(phis)), sw::read(ells), sw::read(psis)),
               [](auto at, double& phi, auto ell, auto psi) {
                 const auto [z, g, m] = at;
                 for (index d = 0; d < directions; ++d)
                   phi = std::fma(ell(m, d), psi(z, g, d), phi);
               });
  };
}

const registration added({spanwise_variant("Apps_LTIMES", prepare,
                                           {"update", "read", "elements"})});

}  // namespace
}  // namespace bench::kernels::ltimes
