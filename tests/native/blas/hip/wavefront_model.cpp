// The layouts are those of AMD's matrix instruction calculator for CDNA 2 and 3. They map elements
// to registers; the kernels work out the inverse for themselves.
#include "tests/native/blas/hip/wavefront_model.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "tests/gpu_model/scheduler.hpp"

namespace wavefront_model {
namespace {

constexpr int lanes = gpu_model::wavefront_size;

struct slot {
  int lane, item;
};

struct f32_32x32x8 {
  static constexpr int side = 32, depth = 8;
  static slot input(int outer, int k) { return {32 * (k / 4) + outer, k % 4}; }
  static slot output(int i, int j) { return {32 * (i / 4) % 64 + j, 4 * (i / 8) + i % 4}; }
};

struct f64_16x16x4 {
  static constexpr int side = 16, depth = 4;
  static slot input(int outer, int k) { return {16 * k + outer, 0}; }
  static slot output(int i, int j) { return {16 * (i % 4) + j, i / 4}; }
};

template <class Sum>
Sum add_product(Sum a, Sum b, Sum sum) {
  if (now.present == flaw::unfused) return a * b + sum;
  if (now.present == flaw::flushes_subnormals && std::fpclassify(a) == FP_SUBNORMAL) a = 0;
  return std::fma(a, b, sum);
}

template <class Instruction, class Sum>
void multiply(const lane_registers<Sum>* const* wavefront) {
  constexpr int side = Instruction::side, depth = Instruction::depth;
  constexpr int sums_per_lane = side * side / lanes, lane_rows = lanes / side;
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      const slot d = now.present == flaw::sums_in_lane_order
                         ? slot{i / sums_per_lane * side + j, i % sums_per_lane}
                         : Instruction::output(i, j);
      Sum& sum = wavefront[d.lane]->d[d.item];
      for (int step = 0; step < depth; ++step) {
        const int k = now.present == flaw::descending_k ? depth - 1 - step : step;
        const slot a = Instruction::input(i, k);
        const slot b = now.present == flaw::strided_k_in_b
                           ? slot{k % lane_rows * side + j, k / lane_rows}
                           : Instruction::input(j, k);
        sum = add_product(wavefront[a.lane]->a[a.item], wavefront[b.lane]->b[b.item], sum);
      }
    }
  }
}

template <class Instruction, class Sum>
void execute(const lane_registers<Sum>& own) {
  static char key;
  constexpr int most_threads = 1024;
  auto* const team = static_cast<const lane_registers<Sum>**>(
      gpu_model::team_memory(&key, most_threads * sizeof(void*)));
  const int thread = gpu_model::thread_number();
  team[thread] = &own;
  gpu_model::once_per_wavefront([=] { multiply<Instruction>(team + (thread - thread % lanes)); });
}

}  // namespace

void check_load(const void* address, std::size_t bytes) {
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  const bool is_readable =
      std::ranges::any_of(now.readable, [&](std::span<const std::byte> memory) {
        const auto start = reinterpret_cast<std::uintptr_t>(memory.data());
        return start <= first && first + bytes <= start + memory.size();
      });
  if (!is_readable || first % bytes != 0) ++now.bad_loads;
}

void mfma(const lane_registers<float>& own) { execute<f32_32x32x8>(own); }
void mfma(const lane_registers<double>& own) { execute<f64_16x16x4>(own); }

}  // namespace wavefront_model
