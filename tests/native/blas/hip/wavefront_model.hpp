// CDNA's matrix instructions and vector loads, for the fibres of tests/gpu_model.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace wavefront_model {

inline constexpr std::size_t shared_bytes = std::size_t{64} << 10;

/// Ways for the model to differ from what the kernels assume, all of which tests must notice.
enum class flaw {
  none,
  sums_in_lane_order,  ///< Each lane holds adjacent rows.
  strided_k_in_b,      ///< A lane's values of B are not adjacent along k.
  descending_k,
  unfused,
  flushes_subnormals,
};

struct conditions {
  flaw present = flaw::none;
  std::vector<std::span<const std::byte>> readable;
  int bad_loads = 0;  ///< Misaligned, or not within `readable`.
};

inline conditions now;

void check_load(const void* address, std::size_t bytes);

template <class Sum>
struct lane_registers {
  Sum a[4] = {}, b[4] = {};
  Sum* d;
};

// All 64 lanes call these. They add products one by one in ascending k, which real hardware need
// not.

/// v_mfma_f32_32x32x8 of f16 or bf16, with its inputs widened.
void mfma(const lane_registers<float>& own);
/// v_mfma_f64_16x16x4.
void mfma(const lane_registers<double>& own);

}  // namespace wavefront_model
