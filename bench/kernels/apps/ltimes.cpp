// The moments of an angular flux, from a transport code. LTIMES indexes through views of rank 3,
// and LTIMES_NOVIEW computes flat indices. Their problem and their baselines are the same.
#include "bench/kernels/sections.hpp"

namespace bench::apps_ltimes {

constexpr char name[] = "Apps_LTIMES", noview_name[] = "Apps_LTIMES_NOVIEW";
constexpr index directions = 64, groups = 32, moments = 25;

#if BENCH_PROBLEM

constexpr index default_size = 999'424;

problem define(index size) {
  const index zones = whole_parts(size, groups * directions);
  const index psi = zones * groups * directions, phi = zones * groups * moments;
  return {.size = psi,
          .extent = zones,
          .buffers = {output("phi", phi, constant(0.0)),
                      input("ell", moments * directions, ramp(0.1)), input("psi", psi, ramp(0.2))},
          .bytes_read = 8 * real(phi + psi + moments * directions),
          .bytes_written = 8 * real(phi),
          .flops = 2 * directions * real(phi),
          .checksum_scale = per_size(0.001, psi, default_size),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(directions)};
}

registration add(const char* kernel) {
  return add_kernel(
      kernel, define,
      {.reps = 50,
       .size = default_size,
       .checksums = {1704.5015057148018951, 1135.8472515253176218, 567.91793185443542152}});
}

const registration added[] = {add(name), add(noview_name)};

#elif BENCH_BASELINE

template <class Loops>
rep baseline(pointer_workspace& data) {
  const double *ell = data.pointer("ell"), *psi = data.pointer("psi");
  double* phi = data.pointer("phi");
  const auto body = [=] BENCH_DEVICE(index i) {
    const index zone_and_group = i / moments, m = i % moments;
    double sum = phi[i];
    for (index d = 0; d < directions; ++d) {
      sum += ell[d + directions * m] * psi[d + directions * zone_and_group];
    }
    phi[i] = sum;
  };
  return [body, n = data.extent() * groups * moments] { Loops::for_each(n, body); };
}

const registration added[] = {BENCH_ADD_BASELINES(name, baseline),
                              BENCH_ADD_BASELINES(noview_name, baseline)};

#elif BENCH_SPANWISE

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

rep prepare_noview(array_workspace& data) {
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

const registration added[] = {
    add_spanwise(name, "update read elements", {{"default", prepare}}),
    add_spanwise(noview_name, "update read elements", {{"default", prepare_noview}})};

#endif

}  // namespace bench::apps_ltimes
