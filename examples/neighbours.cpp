// Finds each random point's neighbours in the unit square, through a grid of cells.
#include <algorithm>
#include <cstdio>

#include <spanwise/append.hpp>
#include <spanwise/random.hpp>
#include <spanwise/sort.hpp>

namespace sw = spanwise;

struct place {
  double x, y;
};

constexpr sw::index_t n = 2000;
constexpr int side = 20;  // In cells, each as wide as the neighbours' reach.

int cell_at(double coordinate) { return static_cast<int>(coordinate * side); }

bool are_near(place a, place b) {
  return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) < 1.0 / (side * side);
}

int main() {
  const sw::queue q;
  constexpr std::uint64_t seed = 42;
  sw::array<place> points(q, n), sorted(q, n);
  sw::array<int> cells(q, n), neighbours(q, 20 * n);
  sw::array<sw::index_t> starts(q, n + 1);

  sw::launch(q, sw::args(sw::overwrite(sw::elements(points)), sw::overwrite(sw::elements(cells))),
             [](sw::index_t i, place& point, int& cell) {
               sw::random_stream random(seed, i);
               point = {random.uniform(), random.uniform()};
               cell = cell_at(point.x) * side + cell_at(point.y);
             });

  const sw::binning by_cell = sw::sort_into_bins(q, cells, sw::index_t{side} * side);
  sw::launch(
      q, sw::args(sw::overwrite(sw::elements(sorted)), sw::read(sw::picked(points, by_cell.order))),
      [](auto, place& to, place from) { to = from; });

  sw::index_t pairs = 0;
  sw::launch(q,
             sw::args(sw::items(n), sw::read(sorted), sw::read(by_cell.offsets.offsets()),
                      sw::append(neighbours, 64, pairs, starts)),
             [](sw::index_t i, auto all, auto cell_start, auto found) {
               const int x = cell_at(all(i).x), y = cell_at(all(i).y);
               for (int row = std::max(x - 1, 0); row <= std::min(x + 1, side - 1); ++row) {
                 const auto first = cell_start(row * side + std::max(y - 1, 0));
                 const auto end = cell_start(row * side + std::min(y + 1, side - 1) + 1);
                 for (auto j = first; j < end; ++j)
                   if (j != i && are_near(all(i), all(j))) found.push(static_cast<int>(j));
               }
             });
  std::printf("%lld pairs on %s\n", static_cast<long long>(pairs), q.device().name.c_str());

  // The list is in the order of a serial loop over all pairs.
  const auto all = sorted.read_on_host();
  const auto listed = neighbours.read_on_host();
  sw::index_t next = 0;
  for (sw::index_t i = 0; i < n; ++i) {
    if (starts.read_on_host()(i) != next) return 1;
    for (sw::index_t j = 0; j < n; ++j)
      if (j != i && are_near(all(i), all(j)) && listed(next++) != j) return 1;
  }
  return next == pairs ? 0 : 1;
}
