// The operations on whole rows: RMSNorm and the two quantisers.
#include <cmath>

#include <spanwise/ternary.hpp>

#include "offload/ternary/kernels.hpp"
#include "src/operations/ternary/packed_weights.hpp"

namespace spanwise::ternary {
namespace detail {
namespace {

/// Normalises if there is a `gamma`, and quantises if there are `scales`.
void transform_rows(const char* name, const queue& where, const input& x, const input* gamma,
                    float epsilon, const output& result, const output* scales) {
  call rows(name);
  const auto from = rows.take<2>(x, "x", real);
  const auto to =
      rows.take<2>(result, scales != nullptr ? "levels" : "y",
                   scales != nullptr ? element_type::i8 : real, from.extents(), "like x");
  std::optional<argument<1>> factors, row_scales;
  if (gamma != nullptr) {
    factors = rows.take<1>(*gamma, "gamma", real, {from.extent(1)}, "like a row of x");
    if (!std::isfinite(epsilon) || epsilon <= 0)
      rows.require(false, "epsilon is ", text_of(epsilon), "; it must be finite and positive");
  }
  if (scales != nullptr)
    row_scales = rows.take<1>(*scales, "scales", element_type::f32, {from.extent(0)},
                              "one for each row of x");
  rows.run(where, [&](queue_call& running) {
    const index_t m = from.extent(0);
    if (m == 0 || (from.extent(1) == 0 && !row_scales)) return;
    float* const to_scales = row_scales ? static_cast<float*>(row_scales->placed().data)
                                        : spanwise::detail::temporary_for<float>(running, m);
    portable::transform_rows(where, from.placed(), factors ? factors->placed() : operand<1>{},
                             factors ? epsilon : 0, to.placed(), to_scales);
  });
}

float run_absmean(const char* name, const queue& where, const input& master, const output& levels) {
  call absmean(name);
  const auto from = absmean.take<2>(master, "master", real);
  const auto to =
      absmean.take<2>(levels, "levels", element_type::i8, from.extents(), "like master");
  const index_t count = from.extent(0) * from.extent(1);
  float scale = magnitude_floor;
  absmean.run(where, [&](queue_call&) {
    if (count == 0) return;
    const auto mean = static_cast<float>(portable::sum_of_magnitudes(where, from.placed()) /
                                         static_cast<double>(count));
    absmean.require(std::isfinite(mean), "the mean magnitude of master is ", text_of(mean),
                    "; every weight must be finite");
    scale = std::max(mean, magnitude_floor);
    portable::round_weights(where, from.placed(), 1 / scale, to.placed());
  });
  return scale;
}

}  // namespace
}  // namespace detail

void quantise_activations(const queue& where, const input& x, const output& levels,
                          const output& scales) {
  detail::transform_rows("quantise_activations", where, x, nullptr, 0, levels, &scales);
}

void rms_norm(const queue& where, const input& x, const input& gamma, float epsilon,
              const output& y) {
  detail::transform_rows("rms_norm", where, x, &gamma, epsilon, y, nullptr);
}

void rms_norm_quantise(const queue& where, const input& x, const input& gamma, float epsilon,
                       const output& levels, const output& scales) {
  detail::transform_rows("rms_norm_quantise", where, x, &gamma, epsilon, levels, &scales);
}

float quantise_weights(const queue& where, const input& master, const output& levels) {
  return detail::run_absmean("quantise_weights", where, master, levels);
}

weights import_master(const queue& home, const input& master) {
  constexpr const char* name = "import_master";
  const point<2> extents = detail::call(name).take<2>(master, "master", detail::real).extents();
  detail::require_extents(name, extents[0], extents[1]);
  array<std::int8_t, 2> levels(home, extents);
  const float scale = detail::run_absmean(name, home, master, levels);
  return import_levels(home, levels.read_on_host(), scale);
}

}  // namespace spanwise::ternary
