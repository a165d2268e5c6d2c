#include <spanwise/launch.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::ltimes_noview {
namespace {

using namespace ltimes_constants;

rep prepare(array_workspace& data) {
  return [q = data.queue(), phis = data.part("phi"), ells = data.part("ell"),
          psis = data.part("psi")] {
    sw::launch(q, sw::args(sw::update(sw::elements(phis)), sw::read(ells), sw::read(psis)),
               [](index i, double& phi, auto ell, auto psi) {
                 const index zone_and_group = i / moments, m = i % moments;
                 for (index d = 0; d < directions; ++d) {
                   phi =
                       std::fma(ell(d + directions * m), psi(d + directions * zone_and_group), phi);
                 }
               });
  };
}

const registration added({spanwise_variant("Apps_LTIMES_NOVIEW", prepare,
                                           {"update", "read", "elements"})});

}  // namespace
}  // namespace bench::kernels::ltimes_noview
