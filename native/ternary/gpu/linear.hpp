// The linear layer's hand-tuned kernels for NVIDIA and AMD GPUs. This header needs neither's.
#pragma once

#include <cstddef>

#include <spanwise/detail/contract/ternary_problem.hpp>
#include <spanwise/detail/operations/element_table.hpp>

namespace spanwise::ternary::detail::gpu {

struct device_traits {
  int architecture;  ///< 90 for sm_90, and 0x90a for gfx90a.
  int multiprocessors;
  int number = 0;
};

inline constexpr int token_threads = 512;

enum class method {
  token,    ///< 4-way dot products for one token, which the kernel also quantises.
  dot_4,    ///< The same for 4 tokens in a block.
  tile_32,  ///< Matrix instructions, for this many tokens in a block.
  tile_128,
  hopper_64,  ///< The same with wgmma and the copy engine.
  hopper_128,
};

struct linear_plan {
  method kind;
  /// Whether the product's blocks may start while the levels are made. A few would then crowd onto
  /// the multiprocessors that are idle.
  bool starts_early = true;
  int threads = 0;  ///< Of `dot_4`.
  int blocks = 0;   ///< Of `token`, like the scratch.
  std::size_t scratch_bytes = 0;

  bool needs_levels(const linear_problem& problem) const {
    return !problem.has_padded_levels() &&
           (kind != method::token || problem.x_type == element_type::i8);
  }
};

linear_plan plan_linear(const linear_problem& problem, const device_traits& device);
const char* name_of(method kind);

// Each starts one kernel, and returns null or the reason why it could not.

/// Makes the padded levels, if the plan needs them. `scales` is for a real x.
const char* start_levels(const linear_plan& plan, const linear_problem& problem,
                         std::int8_t* levels, float* scales, const device_traits& device,
                         void* stream);
const char* start_product(const linear_plan& plan, const linear_problem& problem,
                          const device_traits& device, void* stream);

}  // namespace spanwise::ternary::detail::gpu
