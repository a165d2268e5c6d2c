#include <spanwise/launch_teams.hpp>

#include "bench/kernels/arrays.hpp"

namespace bench::kernels::mass3dpa {
namespace {

using namespace mass_constants;

// The element `at` of a cube whose axis `Axis` has been multiplied by a matrix of From rows.
template <int Axis, int From>
double contracted(auto cube, auto matrix, sw::point<3> at) {
  const index to = at[Axis];
  double sum = 0;
  for (int from = 0; from < From; ++from) {
    at[Axis] = from;
    sum = std::fma(cube[at], matrix(from, to), sum);
  }
  return sum;
}

// A thread takes a line along the first axis.
template <int Axis, int From>
void contract(auto& team, auto out, auto in, auto matrix) {
  team.phase(sw::args(sw::overwrite(sw::slices<1, 2>(out)), sw::read(in), sw::read(matrix)),
             [](auto at, auto line, auto cube, auto factors) {
               for (index k = 0; k < line.size(); ++k)
                 line(k) = contracted<Axis, From>(cube, factors, {k, at[0], at[1]});
             });
}

rep prepare(array_workspace& data) {
  const auto body = [](auto& team, index, auto y, auto x, auto weights, auto all_basis,
                       auto all_test_basis, auto basis, auto test_basis, auto even, auto odd) {
    constexpr sw::range d{0, dofs}, p{0, points};
    team.phase(sw::args(sw::overwrite(sw::elements(basis)), sw::overwrite(sw::elements(test_basis)),
                        sw::read(all_basis), sw::read(all_test_basis)),
               [](auto at, double& b, double& t, auto given_b, auto given_t) {
                 const auto [dof, point] = at;
                 b = given_b(point + points * dof);
                 t = given_t(point + dofs * dof);
               });
    team.phase(sw::args(sw::overwrite(sw::slices<1, 2>(even.part(d, d, d))),
                        sw::read(sw::slices<1, 2>(x.reshaped(dofs, dofs, dofs)))),
               [](auto, auto line, auto given) {
                 for (int c = 0; c < dofs; ++c) line(c) = given(c);
               });

    contract<2, dofs>(team, odd.part(d, d, p), even, basis);
    contract<1, dofs>(team, even.part(d, p, p), odd, basis);
    team.phase(sw::args(sw::overwrite(sw::slices<1, 2>(odd)),
                        sw::read(sw::slices<1, 2>(weights.reshaped(points, points, points))),
                        sw::read(even), sw::read(basis)),
               [](auto at, auto line, auto weight, auto cube, auto factors) {
                 for (int r = 0; r < points; ++r)
                   line(r) = contracted<0, dofs>(cube, factors, {r, at[0], at[1]}) * weight(r);
               });

    contract<2, points>(team, even.part(p, p, d), odd, test_basis.transposed());
    contract<1, points>(team, odd.part(p, d, d), even, test_basis.transposed());
    team.phase(sw::args(sw::update(sw::slices<1, 2>(y.reshaped(dofs, dofs, dofs))), sw::read(odd),
                        sw::read(test_basis.transposed())),
               [](auto at, auto line, auto cube, auto factors) {
                 for (int c = 0; c < dofs; ++c)
                   line(c) += contracted<0, points>(cube, factors, {c, at[0], at[1]});
               });
  };

  return [body, q = data.queue(), y = data.part("y"), x = data.part("x"),
          weights = data.part("weights"), basis = data.part("basis"),
          test_basis = data.part("test_basis")] {
    constexpr auto matrix = sw::scratch<double, dofs, points>();
    constexpr auto cube = sw::scratch<double, points, points, points>();
    sw::launch_teams(
        q, sw::threads<points, points>,
        sw::args(sw::update(sw::chunks(y, element_dofs)), sw::read(sw::chunks(x, element_dofs)),
                 sw::read(sw::chunks(weights, element_points)), sw::read(basis),
                 sw::read(test_basis), matrix, matrix, cube, cube),
        body);
  };
}

const registration added({spanwise_variant("Apps_MASS3DPA", prepare,
                                           {"update", "overwrite", "read", "chunks", "slices",
                                            "elements", "teams", "scratch"}),
                          graph_variant("Apps_MASS3DPA", prepare)});

}  // namespace
}  // namespace bench::kernels::mass3dpa
