#include <spanwise/fuse.hpp>

#include "bench/kernels/arrays.hpp"
#include "bench/kernels/sequence.hpp"

namespace bench::kernels::energy {
namespace {

using namespace energy_constants;

// By reference, so that a zone that expands does not load what only the viscosity needs.
using if_compressed = const double&;

double viscosity(double v, double p, double e, double b, double g, double linear,
                 double quadratic) {
  const double square = std::fma(g, e, v * v * b * p) / density;
  return std::fma(square <= least_square ? least_root : std::sqrt(square), linear, quadratic);
}

double cut(double value, double least) { return std::fabs(value) < least ? 0 : value; }

double clip(double e) { return cut(e, e_cut) < e_min ? e_min : e; }

template <bool Fused>
rep prepare(array_workspace& data) {
  const auto each = [&](const char* name) { return sw::elements(data.part(name)); };
  const auto e_new = each("e_new"), q_new = each("q_new");
  const auto e_old = sw::read(each("e_old")), p_old = sw::read(each("p_old")),
             q_old = sw::read(each("q_old")), p_half = sw::read(each("p_half")),
             p_new = sw::read(each("p_new")), dv = sw::read(each("dv")),
             work = sw::read(each("work")), compression = sw::read(each("compression")),
             volume = sw::read(each("volume")), bs = sw::read(each("b")), gs = sw::read(each("g")),
             linear = sw::read(each("linear")), quadratic = sw::read(each("quadratic"));

  return in_sequence<Fused>(
      data.queue(),
      sw::kernel(sw::args(sw::overwrite(e_new), e_old, dv, p_old, q_old, work),
                 [](index, double& e, double e0, double d, double p0, double q0, double w) {
                   e = e0 - 0.5 * d * (p0 + q0) + 0.5 * w;
                 }),
      sw::kernel(sw::args(sw::overwrite(q_new), dv, compression, p_half, sw::read(e_new), bs, gs,
                          linear, quadratic),
                 [](index, double& q, double d, if_compressed mu, if_compressed h, if_compressed e,
                    if_compressed b, if_compressed g, if_compressed l, if_compressed m) {
                   q = d > 0 ? 0 : viscosity(1 / (1 + mu), h, e, b, g, l, m);
                 }),
      sw::kernel(sw::args(sw::update(e_new), dv, p_old, q_old, p_half, sw::read(q_new)),
                 [](index, double& e, double d, double p0, double q0, double h, double q) {
                   e += 0.5 * d * (3 * (p0 + q0) - 4 * (h + q));
                 }),
      sw::kernel(sw::args(sw::update(e_new), work),
                 [](index, double& e, double w) { e = clip(e + 0.5 * w); }),
      sw::kernel(
          sw::args(sw::update(e_new), dv, p_old, q_old, p_half, sw::read(q_new), p_new, volume, bs,
                   gs, linear, quadratic),
          [](index, double& e, double d, double p0, double q0, double h, double q, double p,
             if_compressed v, if_compressed b, if_compressed g, if_compressed l, if_compressed m) {
            const double stress = 7 * (p0 + q0) - 8 * (h + q);
            const double tau = d > 0 ? 0 : viscosity(v, p, e, b, g, l, m);
            e = clip(e - (stress + (p + tau)) * d / 6);
          }),
      sw::kernel(sw::args(sw::update(q_new), dv, volume, p_new, sw::read(e_new), bs, gs, linear,
                          quadratic),
                 [](index, double& q, double d, if_compressed v, if_compressed p, if_compressed e,
                    if_compressed b, if_compressed g, if_compressed l, if_compressed m) {
                   if (d <= 0) q = cut(viscosity(v, p, e, b, g, l, m), q_cut);
                 }));
}

const registration added({spanwise_variant("Apps_ENERGY", prepare<false>,
                                           {"overwrite", "update", "read", "elements"}),
                          spanwise_variant("Apps_ENERGY", prepare<true>, {}, "fused"),
                          graph_variant("Apps_ENERGY", prepare<true>)});

}  // namespace
}  // namespace bench::kernels::energy
