// A GPU has these functions with other bits, or not at all, so this must not link.
#include <cmath>
#include <vector>

#include <spanwise/launch.hpp>

namespace sw = spanwise;

void take_bessel_functions(const sw::queue& q, std::vector<double>& values) {
  sw::launch(q, sw::args(sw::update(sw::elements(values))),
             [](auto, double& x) { x = j0(x) + std::expint(x); });
}
