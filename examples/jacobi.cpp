// Relaxes Laplace's equation on a square whose top edge is held at 1.
#include <cmath>
#include <cstdio>

#include <spanwise/launch.hpp>

namespace sw = spanwise;

void relax(const sw::queue& q, const sw::array<double, 2>& u, sw::array<double, 2>& next) {
  const auto [rows, columns] = u.extents();
  auto interior = next.part({1, rows - 1}, {1, columns - 1});

  sw::launch(q, sw::args(sw::overwrite(sw::elements(interior)), sw::read(u)),
             [](auto at, double& out, auto in) {  // out: this item's element. in: all of u.
               const auto [i, j] = at + 1;
               out = 0.25 * (in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1));
             });
}

int main() {
  const sw::queue q;
  constexpr sw::index_t n = 17;
  sw::array<double, 2> u(q, n, n), next(q, n, n);
  for (auto* grid : {&u, &next})
    sw::launch(q, sw::args(sw::overwrite(sw::elements(grid->whole().slice<0>(0)))),
               [](auto, double& top) { top = 1; });

  for (int step = 0; step < 800; ++step) {
    relax(q, u, next);
    std::swap(u, next);
  }

  // The four edges are alike as seen from the centre, so the hot one gives it a quarter.
  const double centre = u.read_on_host()(n / 2, n / 2);
  std::printf("centre = %.6f on %s\n", centre, q.device().name.c_str());
  return std::abs(centre - 0.25) < 1e-6 ? 0 : 1;
}
