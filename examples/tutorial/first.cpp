#include <cstdio>
#include <vector>

#include <spanwise/spanwise.hpp>

namespace sw = spanwise;

int main() {
  const sw::queue q;
  std::vector<double> x(1000, 2), y(1000, 1);
  const double a = 3;

  sw::launch(q, sw::args(sw::update(sw::elements(y)), sw::read(sw::elements(x))),
             [a](sw::index_t, double& out, double in) { out += a * in; });

  double total = 0;
  sw::launch(q, sw::args(sw::read(sw::elements(y)), sw::reduce(sw::sum, total)),
             [](sw::index_t, double value, auto sum) { sum += value; });
  std::printf("the sum is %g\n", total);
}
