// One kernel, whose PTX check_ptx.sh reads.
#include <cmath>

#include <spanwise/launch.hpp>

namespace sw = spanwise;

void add_row_norms(const sw::queue& q, sw::array<float>& sums, const sw::array<float, 2>& rows) {
  sw::launch(q, sw::args(sw::update(sw::elements(sums)), sw::read(rows)),
             [](sw::index_t i, float& out, auto in) {
               for (sw::index_t j = 0; j < in.extent(1); ++j)
                 out += std::sqrt(in(i, j) * in(i, j) + 1);
             });
}
