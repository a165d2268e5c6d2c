// A product from C++. It launches no kernel of its own, so it needs only spanwise::core.
#include <cstdio>
#include <vector>

#include <spanwise/gemm.hpp>

namespace sw = spanwise;

int main() {
  const sw::queue q;
  const auto values = sw::to_array(q, std::vector{1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0});
  const auto a = values.part({0, 4}).reshaped(2, 2), b = values.part({4, 8}).reshaped(2, 2);
  const std::vector bias{0.5, -0.5};
  sw::array<double, 2> c(q, 2, 2);

  sw::gemm(q, a, b, c);  // C = A B
  sw::gemm(q, a.transposed(), b, c, {.alpha = 2, .beta = 1, .bias = bias});
  sw::gemm(q, a, b, c, {}, sw::portable);

  const auto result = c.read_on_host();
  std::printf("%g %g %g %g\n", result(0, 0), result(0, 1), result(1, 0), result(1, 1));
}
