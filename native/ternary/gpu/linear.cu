// Instantiates the kernels, and starts the one that a plan names. HIP compiles this file too.
#include "native/ternary/gpu/dot_kernel.cuh"
#include "native/ternary/gpu/token_kernel.cuh"

#ifdef __HIP__
#include "native/ternary/gpu/mfma_kernel.cuh"
#else
#include "native/ternary/gpu/tile_kernel.cuh"
#endif

namespace spanwise::ternary::detail::gpu {
namespace {

using x_elements = spanwise::detail::element_set<float, bf16, f16, std::int8_t>;

launch_error start_tile_method(method kind, const linear_problem& problem,
                               const launch_site& site) {
#ifdef __HIP__
  return kind == method::tile_32 ? start_mfma<32>(problem, site) : start_mfma<128>(problem, site);
#else
  if (kind == method::tile_32)
    return start_tiles<warp_math<32>, thread_loader<32, 6>, 4>(problem, site);
  if (kind == method::tile_128)
    return start_tiles<warp_math<128>, thread_loader<128, 4>, 2>(problem, site);
  if (kind == method::hopper_64)
    return start_tiles<warpgroup_math<64>, tma_loader<64, 4>, 4>(problem, site);
  return start_tiles<warpgroup_math<128>, tma_loader<128, 4>, 2>(problem, site);
#endif
}

}  // namespace

launch_error start_levels(const linear_plan& plan, const linear_problem& problem,
                          std::int8_t* levels, float* scales, const launch_site& site) {
  const auto kernel = x_elements::visit(problem.x_type, []<class T>(T) { return &make_levels<T>; });
  // Enough threads to hold the row in registers.
  const int threads = problem.k * size_of(problem.x_type) <= 8 << 10 ? 128 : 256;
  return launch(kernel, {problem.m, threads}, site, problem, levels, scales, plan.starts_early);
}

launch_error start_product(const linear_plan& plan, const linear_problem& problem,
                           const launch_site& site) {
  if (plan.kind == method::dot_4) return start_dot<4, 5>(plan, problem, site);
  if (plan.kind != method::token) return start_tile_method(plan.kind, problem, site);
  return x_elements::visit(problem.x_type,
                           [&]<class T>(T) { return start_token<T>(plan, problem, site); });
}

}  // namespace spanwise::ternary::detail::gpu
