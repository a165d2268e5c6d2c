#include <cstdio>
#include <utility>

#include <spanwise/spanwise.hpp>

namespace sw = spanwise;

void diffuse(const sw::queue& q, const sw::array<double, 2>& from, sw::array<double, 2>& to) {
  const auto interior = to.part({1, to.extent(0) - 1}, {1, to.extent(1) - 1});
  sw::launch(q, "diffuse", sw::args(sw::overwrite(sw::elements(interior)), sw::read(from)),
             [](auto at, double& out, auto u) {
               const auto [i, j] = at + 1;
               out = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) + 4 * u(i, j)) / 8;
             });
}

int main() {
  const sw::queue q;
  sw::array<double, 2> u(q, 65, 65), next(q, 65, 65);
  u.update_on_host()(32, 32) = 1000;

  for (int step = 0; step < 100; ++step) {
    diffuse(q, u, next);
    std::swap(u, next);
  }
  std::printf("the centre is %.15g\n", u.read_on_host()(32, 32));

  try {
    diffuse(q, u, u);
  } catch (const sw::error& refusal) {
    std::puts(refusal.what());
  }
}
