#include <spanwise/launch.hpp>
#include <spanwise/lists.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::del_dot_vec_2d {
namespace {

// A field's differences across a zone along the two mesh directions, and its sum over the corners.
struct across_zone {
  across_zone(auto field, index p, index row) {
    const double f1 = field(p + 1), f2 = field(p + 1 + row), f3 = field(p + row), f4 = field(p);
    i = 0.5 * (f1 + f2 - f3 - f4);
    j = 0.5 * (f2 + f3 - f4 - f1);
    sum = f1 + f2 + f3 + f4;
  }

  double i, j, sum;
};

double jacobian(across_zone a, across_zone b) { return std::fma(a.i, b.j, -a.j * b.i); }

rep prepare(array_workspace& data) {
  const index row = padded_mesh(data.extent()).row;
  const auto divergences = data.part("divergence");
  const sw::index_list zones(data.queue(), data.part<index>("zones"), divergences.size());
  const auto arguments =
      sw::args(sw::overwrite(sw::picked(divergences, zones)), sw::read(data.part("x")),
               sw::read(data.part("y")), sw::read(data.part("x_velocity")),
               sw::read(data.part("y_velocity")));
  return [=, q = data.queue()] {
    sw::launch(q, arguments,
               [row](sw::pick zone, double& divergence, auto xs, auto ys, auto us, auto vs) {
                 const index p = zone.index;
                 const across_zone x(xs, p, row), y(ys, p, row), u(us, p, row), v(vs, p, row);
                 const double flux = jacobian(u, y) + jacobian(x, v), area = jacobian(x, y) + 1e-20;
                 divergence = flux / area + v.sum / y.sum;
               });
  };
}

const registration added({spanwise_variant("Apps_DEL_DOT_VEC_2D", prepare,
                                           {"overwrite", "read", "picked"}),
                          graph_variant("Apps_DEL_DOT_VEC_2D", prepare)});

}  // namespace
}  // namespace bench::kernels::del_dot_vec_2d
