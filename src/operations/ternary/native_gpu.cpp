// Gives the CUDA or HIP kernels their device's traits, stream and workspace.
#include <spanwise/detail/memory/dispatch.hpp>

#include "native/ternary/gpu/linear.hpp"
#include "src/operations/ternary/call.hpp"
#include "src/operations/ternary/native.hpp"
#include "src/runtime/queue/queue_state.hpp"

namespace spanwise::ternary::detail {
namespace {

gpu::device_traits traits_of(const queue& where) {
  const device_info& device = where.device();
  // "sm_90" or "gfx90a".
  const int base = device.kind == backend::hip ? 16 : 10;
  return {std::stoi(device.architecture.substr(3), nullptr, base), device.compute_units,
          device.number};
}

const char* name_on_gpu(const queue& where, const linear_problem& problem) {
  return gpu::name_of(gpu::plan_linear(problem, traits_of(where)).kind);
}

void run_on_gpu(const queue& where, queue_call& running, const linear_problem& given) {
  using spanwise::detail::temporary_for;
  const gpu::device_traits device = traits_of(where);
  const gpu::linear_plan plan = gpu::plan_linear(given, device);
  const auto start = [&](auto kernel) {
    enqueue(running, [kernel, name = gpu::name_of(plan.kind)](queue_call& now) {
      if (const char* failure = kernel(now.state().device->native_stream()))
        refuse(errc::device_failure, now.name().text(), ": cannot start ", name, ": ", failure);
    });
  };

  linear_problem problem = given;
  if (plan.needs_levels(given)) {
    auto* const levels = temporary_for<std::int8_t>(running, given.m * padded_columns(given.k));
    float* const scales =
        given.x_type == element_type::i8 ? nullptr : temporary_for<float>(running, given.m);
    start([=](void* stream) {
      return gpu::start_levels(plan, given, levels, scales, device, stream);
    });
    problem = given.with_levels(levels, scales != nullptr ? scales : given.x_scales);
  }
  start([=](void* stream) { return gpu::start_product(plan, problem, device, stream); });
}

}  // namespace

constinit const linear_implementation native_gpu_linear{name_on_gpu, run_on_gpu};

}  // namespace spanwise::ternary::detail
