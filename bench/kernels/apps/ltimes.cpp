// The moments of an angular flux, from a transport code. LTIMES indexes through views of rank 3,
// and LTIMES_NOVIEW computes flat indices. Their problem and their baselines are the same.
#include "bench/kernels/sections.hpp"

namespace bench::apps_ltimes {

constexpr char name[] = "Apps_LTIMES", noview_name[] = "Apps_LTIMES_NOVIEW";

/// The usual extents are known at compile time, which spares every form its divisions.
struct usual_extents {
  static constexpr index directions = flux_extents{}.directions, groups = flux_extents{}.groups,
                         moments = flux_extents{}.moments;
};

#if BENCH_PROBLEM

problem define(const sizing& asked) {
  const auto [directions, groups, moments] = asked.flags.flux;
  const index default_size = whole_parts(usual_size, groups * directions) * groups * directions;
  const index size =
      asked.factor == 0 ? asked.size : static_cast<index>(asked.factor * real(default_size));
  const index zones = whole_parts(size, groups * directions);
  const index psi = zones * groups * directions, phi = zones * groups * moments;
  return {.size = psi,
          .extent = zones,
          .buffers = {output("phi", phi, constant(0.0)),
                      input("ell", moments * directions, ramp(0.1)), input("psi", psi, ramp(0.2))},
          .bytes_read = 8 * real(phi + psi + moments * directions),
          .bytes_written = 8 * real(phi),
          .flops = 2 * real(directions) * real(phi),
          .checksum_scale = per_size(0.001, psi, default_size),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(directions)};
}

registration add(const char* kernel) {
  return add_kernel(
      kernel, define,
      {.reps = 50,
       .checksums = {1704.5015057148018951, 1135.8472515253176218, 567.91793185443542152}});
}

const registration added[] = {add(name), add(noview_name)};

#elif BENCH_BASELINE

template <class Loops, class Extents>
rep with_extents(pointer_workspace& data, Extents of) {
  const double *ell = data.pointer("ell"), *psi = data.pointer("psi");
  double* phi = data.pointer("phi");
  const auto body = [=] BENCH_DEVICE(index i) {
    const index zone_and_group = i / of.moments, m = i % of.moments;
    double sum = phi[i];
    for (index d = 0; d < of.directions; ++d) {
      sum += ell[d + of.directions * m] * psi[d + of.directions * zone_and_group];
    }
    phi[i] = sum;
  };
  return [body, n = data.extent() * of.groups * of.moments] { Loops::for_each(n, body); };
}

template <class Loops>
rep baseline(pointer_workspace& data) {
  const flux_extents given = data.definition().flags.flux;
  return given == flux_extents{} ? with_extents<Loops>(data, usual_extents{})
                                 : with_extents<Loops>(data, given);
}

const registration added[] = {BENCH_ADD_BASELINES(name, baseline),
                              BENCH_ADD_BASELINES(noview_name, baseline)};

#elif BENCH_SPANWISE

template <class Extents>
rep with_views(array_workspace& data, Extents of) {
  const index zones = data.extent();
  const auto phis = data.part("phi").reshaped(zones, of.groups, of.moments);
  const auto ells = data.part("ell").reshaped(of.moments, of.directions);
  const auto psis = data.part("psi").reshaped(zones, of.groups, of.directions);
  return [=, q = data.queue()] {
    sw::launch(q, sw::args(sw::update(sw::elements(phis)), sw::read(ells), sw::read(psis)),
               [=](auto at, double& phi, auto ell, auto psi) {
                 const auto [z, g, m] = at;
                 for (index d = 0; d < of.directions; ++d) phi += ell(m, d) * psi(z, g, d);
               });
  };
}

template <class Extents>
rep without_views(array_workspace& data, Extents of) {
  return [=, q = data.queue(), phis = data.part("phi"), ells = data.part("ell"),
          psis = data.part("psi")] {
    sw::launch(q, sw::args(sw::update(sw::elements(phis)), sw::read(ells), sw::read(psis)),
               [=](index i, double& phi, auto ell, auto psi) {
                 const index zone_and_group = i / of.moments, m = i % of.moments;
                 for (index d = 0; d < of.directions; ++d) {
                   phi += ell(d + of.directions * m) * psi(d + of.directions * zone_and_group);
                 }
               });
  };
}

template <bool HasViews>
rep prepare(array_workspace& data) {
  const auto with = [&](auto of) {
    return HasViews ? with_views(data, of) : without_views(data, of);
  };
  const flux_extents given = data.definition().flags.flux;
  return given == flux_extents{} ? with(usual_extents{}) : with(given);
}

const registration added[] = {
    add_spanwise(name, "update read elements", {{"default", prepare<true>}}),
    add_spanwise(noview_name, "update read elements", {{"default", prepare<false>}})};

#endif

}  // namespace bench::apps_ltimes
