// Gives the SIMD kernels their instruction set, threads and workspace.
#include "native/ternary/cpu/kernels.hpp"
#include "src/operations/chosen_instruction_set.hpp"
#include "src/operations/ternary/native.hpp"
#include "src/operations/ternary/packed_weights.hpp"

namespace spanwise::ternary::detail {
namespace {

const cpu::kernel_set& chosen_kernels() {
  static const cpu::kernel_set& chosen =
      cpu::kernels_for(spanwise::detail::cpu::choose_instruction_set());
  return chosen;
}

void run_on_cpu(const queue&, queue_call& running, const linear_problem& problem) {
  using spanwise::detail::temporary_for;
  const cpu::kernel_set* const kernels = &chosen_kernels();
  const cpu::token_levels tokens{
      temporary_for<std::int8_t>(running, problem.m * padded_columns(problem.k)),
      temporary_for<float>(running, problem.m), temporary_for<std::int32_t>(running, problem.m)};
  enqueue(running, [=](queue_call&) {
    for_each_on_host(problem.m,
                     [&](index_t token) { kernels->make_levels(problem, token, tokens); });
    for_each_on_host(cpu::units_of(problem),
                     [&](index_t unit) { kernels->multiply(problem, tokens, unit); });
  });
}

}  // namespace

constinit const linear_implementation native_cpu_linear{
    [](const queue&, const linear_problem&) { return chosen_kernels().name; }, run_on_cpu};

}  // namespace spanwise::ternary::detail
