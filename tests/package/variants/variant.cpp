// Compiled twice, with NAME and ORDER set differently.
#include <spanwise/copy.hpp>

namespace sw = spanwise;

static double order(const sw::queue& q) {
  sw::array<double> x(q, 4);
  sw::fill(q, x, 1.0);
  sw::launch(q, sw::args(sw::update(sw::elements(x))), [](auto, double& out) { out *= ORDER; });
  return x.read_on_host()(0);
}

extern "C" double NAME() { return order(sw::queue()); }
