// The AArch64 kernels without the rest of the library, for neon_test.sh.
#include <cstdio>
#include <random>

#include "native/ternary/cpu/kernels.hpp"
#include "src/operations/ternary/reference.hpp"

using namespace spanwise::ternary;
using namespace spanwise::ternary::detail;

namespace {

/// With `extreme`, every product is the largest that there is.
bool holds(const cpu::kernel_set& kernels, std::int64_t m, std::int64_t n, std::int64_t k,
           bool extreme) {
  std::minstd_rand engine(k);
  const std::int64_t columns = padded_columns(k), panels = divide_up(n, panel_rows);
  std::vector<float> x(m * k), y(m * n), row_scales(panels * panel_rows, 0.37F), scales(m);
  std::vector<std::int8_t> t(n * k), levels(m * columns);
  std::vector<std::uint32_t> codes(panels * columns, word_of_zeros);
  std::vector<std::int32_t> sums(m);
  for (float& value : x) value = extreme ? 127 : static_cast<float>(engine()) * 0x1p-30F - 1;
  for (std::int64_t i = 0; i < n * k; ++i) {
    t[i] = static_cast<std::int8_t>(extreme ? 1 : engine() % 3 - 1);
    codes[i / k / panel_rows * columns + word_of(i / k, i % k)] += t[i] << shift_of(i % k);
  }

  const linear_problem problem{m,
                               n,
                               k,
                               x.data(),
                               element_type::f32,
                               k,
                               nullptr,
                               codes.data(),
                               row_scales.data(),
                               nullptr,
                               y.data(),
                               element_type::f32,
                               n};
  const cpu::token_levels tokens{levels.data(), scales.data(), sums.data()};
  for (std::int64_t token = 0; token < m; ++token) kernels.make_levels(problem, token, tokens);
  for (std::int64_t unit = 0; unit < cpu::units_of(problem); ++unit)
    kernels.multiply(problem, tokens, unit);
  for (std::int64_t i = 0; i < m; ++i) {
    const reference::quantised token =
        reference::quantise_activations(std::span(x).subspan(i * k, k));
    for (std::int64_t j = 0; j < n; ++j)
      if (y[i * n + j] != reference::linear(token, &t[j * k], 0.37F)) return false;
  }
  return true;
}

}  // namespace

/// Prints the name of the kernel that this processor gets, if it is right.
int main() {
  const cpu::kernel_set& kernels = cpu::kernels_for(spanwise::detail::cpu::instruction_set::neon);
  const bool is_right = holds(kernels, 1, 1, 1, false) && holds(kernels, 53, 37, 333, false) &&
                        holds(kernels, 5, 16, 4096, true);
  std::puts(is_right ? kernels.name : "wrong");
}
