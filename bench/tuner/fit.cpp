// Fits each kernel's costs to measured times, by coordinate descent on the logarithm of the error.
#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <stdexcept>

#include "bench/tuner/tuning_case.hpp"
#include "native/cuda/cost_model.hpp"

namespace spanwise::tuner {
namespace {

struct sample {
  gemm_task task;
  gemm_route route;
  double nanoseconds;
};

constexpr std::array cost_fields{&kernel_cost::start,       &kernel_cost::step_alone,
                                 &kernel_cost::step_shared, &kernel_cost::tile_alone,
                                 &kernel_cost::tile_shared, &kernel_cost::slow_load,
                                 &kernel_cost::slow_store};

/// Long runs weigh more: they are less noisy, and close rivals differ there by a few percent.
double error_of(const gemm_kernel& kernel, const std::vector<sample>& samples,
                const gpu_traits& gpu) {
  double sum = 0, weights = 0;
  for (const sample& one : samples) {
    const gemm_steps steps = lay_out_steps(one.task, kernel, one.route, nullptr);
    const double weight = std::pow(one.nanoseconds, 0.25);
    sum += weight * std::abs(std::log(estimate_nanoseconds(steps, kernel, gpu) / one.nanoseconds));
    weights += weight;
  }
  return sum / weights;
}

double fit_costs(gemm_kernel& kernel, const std::vector<sample>& samples, const gpu_traits& gpu) {
  double best = error_of(kernel, samples, gpu);
  for (int round = 0; round < 300; ++round) {
    const float factor = 1 + std::pow(0.75F, static_cast<float>(round % 20));
    for (const auto field : cost_fields) {
      for (const float change : {factor, 1 / factor}) {
        const float before = kernel.cost.*field;
        kernel.cost.*field *= change;
        const double error = error_of(kernel, samples, gpu);
        if (error < best - 1e-6) {
          best = error;
        } else {
          kernel.cost.*field = before;
        }
      }
    }
  }
  return best;
}

}  // namespace

void fit(std::istream& measurements) {
  gpu_traits gpu{};
  std::string rest;
  measurements >> gpu.compute_capability >> gpu.multiprocessors >> gpu.max_scratch_bytes;
  if (!std::getline(measurements, rest))
    throw std::runtime_error("the first line does not describe a GPU, as that of 'measure' does");

  std::map<std::string, std::vector<sample>> samples;
  for (tuning_case one; read_case(measurements, one); std::getline(measurements, rest)) {
    std::string kernel, letters;
    double microseconds = 0;
    if (!(measurements >> kernel >> letters >> microseconds) || letters.size() != 3)
      throw std::runtime_error("no kernel, route and time follow '" + one.text + "'");
    const gemm_route route{letters[0] != '-', letters[1] != '-', letters[2] != '-'};
    samples[kernel].push_back({make_task(one.problem, one.problem.tensor_tier, route.transposes),
                               route, 1e3 * microseconds});
  }
  for (gemm_kernel& kernel : kernels_on_trial()) {
    if (!samples.contains(kernel.name)) continue;
    const double error = fit_costs(kernel, samples[kernel.name], gpu);
    std::printf("%s ", kernel.name.c_str());
    for (const auto field : cost_fields)
      std::printf("%s%.4g", field == cost_fields[0] ? "{" : ", ", kernel.cost.*field);
    std::printf("} %zu times, mean error %.1f%%\n", samples[kernel.name].size(), 100 * error);
  }
}

}  // namespace spanwise::tuner
