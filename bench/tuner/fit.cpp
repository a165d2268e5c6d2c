// Fits each kernel's costs to measured times, by coordinate descent on the logarithm of the error.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <utility>

#include "bench/tuner/tuning_case.hpp"
#include "native/blas/cuda/cost_model.hpp"

namespace spanwise::tuner {
namespace {

struct sample {
  gemm_task task;
  gemm_route route;
  double nanoseconds;
  std::string case_text;
  double best = 0;  ///< The shortest time of any plan for its case.
};

constexpr std::pair<const char*, float kernel_cost::*> cost_fields[] = {
    {"start", &kernel_cost::start},
    {"step_alone", &kernel_cost::step_alone},
    {"step_shared", &kernel_cost::step_shared},
    {"tile_alone", &kernel_cost::tile_alone},
    {"tile_shared", &kernel_cost::tile_shared},
    {"crowded_load", &kernel_cost::crowded_load},
    {"slow_load", &kernel_cost::slow_load},
    {"slow_store", &kernel_cost::slow_store},
    {"relay", &kernel_cost::relay}};

/// Costs change by factors, so one of 0 starts from this.
constexpr float smallest_cost = 1e-4F;

using samples_by_kernel = std::map<std::string, std::vector<sample>>;

std::map<std::string, double> best_times(const samples_by_kernel& samples) {
  std::map<std::string, double> best;
  for (const auto& entry : samples) {
    for (const sample& one : entry.second) {
      double& time = best.try_emplace(one.case_text, one.nanoseconds).first->second;
      time = std::min(time, one.nanoseconds);
    }
  }
  return best;
}

double estimate_of(const sample& one, const gemm_kernel& kernel, const gpu_traits& gpu) {
  return estimate_nanoseconds(lay_out_steps(one.task, kernel, one.route, gpu, nullptr), kernel,
                              gpu);
}

/// A plan weighs more the closer it is, or seems, to its case's best: others cannot mislead the
/// planner. So do long runs, which are less noisy, and where rivals differ by a few percent.
double error_of(const gemm_kernel& kernel, const std::vector<sample>& samples,
                const gpu_traits& gpu) {
  double sum = 0, weights = 0;
  for (const sample& one : samples) {
    const double estimate = estimate_of(one, kernel, gpu);
    const double closeness = std::min(1.0, one.best / std::min(estimate, one.nanoseconds));
    const double weight = std::pow(one.nanoseconds, 0.25) * std::pow(closeness, 3);
    sum += weight * std::abs(std::log(estimate / one.nanoseconds));
    weights += weight;
  }
  return sum / weights;
}

double fit_costs(gemm_kernel& kernel, const std::vector<sample>& samples, const gpu_traits& gpu) {
  double best = error_of(kernel, samples, gpu);
  for (int round = 0; round < 300; ++round) {
    const float factor = 1 + std::pow(0.75F, static_cast<float>(round % 20));
    for (const auto& [name, field] : cost_fields) {
      for (const float change : {factor, 1 / factor}) {
        const float before = kernel.cost.*field;
        kernel.cost.*field = std::max(before, smallest_cost) * change;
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

/// Prints how much slower than the best measured plan the one with the lowest estimate is.
void print_losses(const std::vector<gemm_kernel>& kernels, const samples_by_kernel& samples,
                  const gpu_traits& gpu) {
  std::map<std::string, std::pair<double, double>> chosen;  // The estimate, and the time.
  for (const gemm_kernel& kernel : kernels) {
    if (!samples.contains(kernel.name)) continue;
    for (const sample& one : samples.at(kernel.name)) {
      const std::pair plan{estimate_of(one, kernel, gpu), one.nanoseconds};
      auto& lowest = chosen.try_emplace(one.case_text, plan).first->second;
      lowest = std::min(lowest, plan);
    }
  }
  double sum = 0;
  for (const auto& [text, best] : best_times(samples)) {
    const double loss = chosen.at(text).second / best;
    sum += std::log(loss);
    if (loss > 1.03) std::printf("%s loses %.0f%%\n", text.c_str(), 100 * (loss - 1));
  }
  std::printf("with these costs, the planner loses %.1f%% on average\n",
              100 * std::expm1(sum / static_cast<double>(chosen.size())));
}

}  // namespace

void fit(std::istream& measurements) {
  gpu_traits gpu{};
  std::string rest;
  measurements >> gpu.architecture >> gpu.multiprocessors >> gpu.max_shared_bytes;
  if (!std::getline(measurements, rest))
    throw std::runtime_error("the first line does not describe a GPU, as that of 'measure' does");

  samples_by_kernel samples;
  for (tuning_case one; read_case(measurements, one); std::getline(measurements, rest)) {
    std::string kernel, letters;
    double microseconds = 0;
    if (!(measurements >> kernel >> letters >> microseconds) || letters.size() != 3)
      throw std::runtime_error("no kernel, route and time follow '" + one.text + "'");
    const gemm_route route{letters[0] != '-', letters[1] != '-', letters[2] == 's',
                           letters[2] == 'r'};
    samples[kernel].push_back({make_task(one.problem, one.problem.tensor_tier, route.transposes),
                               route, 1e3 * microseconds, one.text});
  }
  std::vector<gemm_kernel> kernels = kernels_on_trial();
  std::erase_if(samples, [&](const auto& entry) {
    return std::ranges::find(kernels, entry.first, &gemm_kernel::name) == kernels.end();
  });
  if (samples.empty()) throw std::runtime_error("no line has the time of one of today's kernels");
  const std::map<std::string, double> best = best_times(samples);
  for (auto& entry : samples)
    for (sample& one : entry.second) one.best = best.at(one.case_text);
  for (gemm_kernel& kernel : kernels) {
    if (!samples.contains(kernel.name)) continue;
    const double error = fit_costs(kernel, samples[kernel.name], gpu);
    std::printf("%s ", kernel.name.c_str());
    for (const auto& [name, field] : cost_fields)
      std::printf("%s.%s = %.4g", field == cost_fields[0].second ? "{" : ", ", name,
                  kernel.cost.*field);
    std::printf("} %zu times, mean error %.1f%%\n", samples[kernel.name].size(), 100 * error);
  }
  print_losses(kernels, samples, gpu);
}

}  // namespace spanwise::tuner
