// One OpenMP loop, y += a x, moved to spanwise in three steps. Each step is a place to stop.
#include <cstdio>
#include <vector>

#include <spanwise/borrow.hpp>
#include <spanwise/launch.hpp>

namespace sw = spanwise;

// The start: map clauses copy both vectors on every call, and nothing is checked.
void plain(int device, double a, const std::vector<double>& xs, std::vector<double>& ys) {
  const double* x = xs.data();
  double* y = ys.data();
  const auto n = std::ssize(ys);
#pragma omp target teams distribute parallel for device(device) map(to : x[0 : n]) map(y[0 : n])
  for (std::ptrdiff_t i = 0; i < n; ++i) y[i] += a * x[i];
}

// Step 1: keep the pragma and drop its maps. Sizes and overlaps are now checked.
// Step 2 is the caller's: pass sw::array in place of std::vector, and the data stays on the device.
void borrowing(const sw::queue& q, double a, const auto& xs, auto& ys) {
  const auto loan =
      sw::borrow(q, sw::args(sw::read(sw::elements(xs)), sw::update(sw::elements(ys))));
  const auto x = loan.template get<0>();
  const auto y = loan.template get<1>();
#pragma omp target teams distribute parallel for device(loan.openmp_device()) firstprivate(x, y)
  for (sw::index_t i = 0; i < y.size(); ++i) y[i] += a * x[i];
}

// Step 3: hand over the loop. The body can reach only its own element, and the call does not block.
void launching(const sw::queue& q, double a, const sw::array<double>& xs, sw::array<double>& ys) {
  sw::launch(q, sw::args(sw::read(sw::elements(xs)), sw::update(sw::elements(ys))),
             [a](auto, double x, double& y) { y += a * x; });
}

int main() {
  const sw::queue q;
  std::vector<double> x(1000), y(1000);
  for (int i = 0; i < 1000; ++i) x[i] = i;

  plain(q.openmp_device(), 1, x, y);
  borrowing(q, 2, x, y);
  const auto resident_x = sw::to_array(q, x);
  auto resident_y = sw::to_array(q, y);
  borrowing(q, 4, resident_x, resident_y);
  launching(q, 8, resident_x, resident_y);

  int wrong = 0;
  const auto result = resident_y.read_on_host();
  for (int i = 0; i < 1000; ++i) wrong += result(i) != 15 * i ? 1 : 0;
  std::printf("%d wrong on %s\n", wrong, q.device().name.c_str());
  return wrong == 0 ? 0 : 1;
}
