// A product from C++. It launches no kernel of its own, so it needs only spanwise::core.
#include <cstdio>
#include <vector>

#include <spanwise/gemm.hpp>

namespace sw = spanwise;

int main() {
  const sw::queue q;
  const auto a = sw::to_array(q, std::vector{1.0, 2.0, 3.0, 4.0});
  const auto b = sw::to_array(q, std::vector{5.0, 6.0, 7.0, 8.0});
  sw::array<double, 2> c(q, 2, 2);

  sw::gemm(q, a.whole().reshaped(2, 2), b.whole().reshaped(2, 2), c);

  const auto result = c.read_on_host();
  std::printf("%g %g %g %g\n", result(0, 0), result(0, 1), result(1, 0), result(1, 1));
}
