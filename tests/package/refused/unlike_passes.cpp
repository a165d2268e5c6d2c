// Types that a GPU's pass sees otherwise than the host's.
#include <spanwise/launch.hpp>

namespace sw = spanwise;

struct cell {
  double density;
#if !defined(__NVPTX__) && !defined(__AMDGPU__)
  double only_on_the_host;
#endif
};

void launch_both(const sw::queue& q, sw::array<cell>& cells, sw::array<double>& x) {
  sw::launch(q, sw::args(sw::update(sw::elements(cells))),
             [](auto, cell& one) { one.density = 1; });
  sw::launch(q, sw::args(sw::update(sw::elements(x))),
             [](auto, double& out) { out = static_cast<double>((1.0L + out) - 1); });
}
