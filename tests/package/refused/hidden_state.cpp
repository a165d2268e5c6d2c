// Each kernel reaches something that its link must refuse by name, but for the last.
#include <cstdlib>

#include <spanwise/launch.hpp>

namespace sw = spanwise;

#pragma omp declare target
double declared_step = 0.5;
#pragma omp end declare target
double undeclared_step = 0.5;

struct settings {
  static inline double gravity = 1;
};

// No device code writes it, so the optimiser could take it for a constant.
static double& singleton() {
  static double only_value = 1;
  return only_value;
}

static double with_work_array(double x, sw::index_t count) {
  static double work[16];
  for (sw::index_t k = 0; k < count; ++k) work[k] = x;
  return work[0];
}

static double from_table(sw::index_t i) {
  static constexpr double harmless[] = {1, 2, 3, 5, 8};
  return harmless[i % 5];
}

void launch_all(const sw::queue& q, sw::array<double>& x) {
  singleton() = 9.81;
  const auto each = sw::args(sw::update(sw::elements(x)));
  sw::launch(q, each, [](auto, double& out) { out = declared_step + undeclared_step; });
  sw::launch(q, each, [](auto, double& out) { out = settings::gravity * singleton(); });
  sw::launch(q, each, [](auto i, double& out) { out = with_work_array(out, i % 16); });
  sw::launch(q, each, [](auto, double& out) { out = std::rand(); });
  sw::launch(q, each, [](auto i, double& out) { out = from_table(i); });
}
