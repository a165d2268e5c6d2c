// The examples of docs/guide/lines.md.
#include <cmath>
#include <cstdio>
#include <vector>

#include <spanwise/spanwise.hpp>

namespace sw = spanwise;

namespace {

bool rows(const sw::queue& q) {
  const double m[2][3] = {{1, 2, 2}, {0, 3, 4}};
  std::vector<double> squares(2);
  sw::launch(q, sw::args(sw::read(sw::elements(m)), sw::reduce(sw::sum, squares, sw::slices<0>(m))),
             [](auto, double x, auto sum) { sum += x * x; });
  return squares == std::vector{9.0, 25.0};
}

bool segments(const sw::queue& q) {
  const std::vector mass{1.0, 2.0, 4.0};
  const sw::offset_list cells(q, std::vector{0, 2, 2, 3});
  std::vector<double> below(3);
  sw::launch(q,
             sw::args(sw::read(sw::elements(mass)),
                      sw::exclusive_scan(sw::sum, sw::segments(below, cells))),
             [](auto, double m, auto sum) { sum += m; });
  return below == std::vector{0.0, 1.0, 0.0};
}

bool sparse(const sw::queue& q) {
  const std::vector offsets{0, 2, 3}, columns{0, 1, 1};
  const std::vector values{2.0, 1.0, 3.0}, p{1.0, 2.0};
  std::vector<double> product(2);
  const sw::offset_list rows(q, offsets);
  sw::reproducible_accumulator curvature;
  sw::spmv(q, rows, columns, values, p, product, p, curvature);
  return product == std::vector{4.0, 6.0} && curvature.value() == 16;
}

/// Solves -x[k - 1] + diagonal[k] x[k] - x[k + 1] = b[k] on each row, in place of b.
bool tridiagonal(const sw::queue& q) {
  double x[2][3] = {{1, 0, 1}, {0, 0, 4}};
  const double diagonal[2][3] = {{2, 2, 2}, {2, 2, 2}};
  sw::array<double, 2> upper(q, 2, 3);
  struct eliminated {
    double upper, x;
  };
  sw::launch(q,
             sw::args(sw::update(sw::elements(x)), sw::overwrite(sw::elements(upper)),
                      sw::read(sw::elements(diagonal)), sw::sweep<1>(eliminated{})),
             [](auto, double& b, double& c, double d, eliminated& last) {
               c = 1 / (d - last.upper);
               b = (b + last.x) * c;
               last = {c, b};
             });
  sw::launch(
      q,
      sw::args(sw::update(sw::elements(x)), sw::read(sw::elements(upper)), sw::sweep_back<1>(0.0)),
      [](auto, double& own, double c, double& next) { next = own += c * next; });
  return std::abs(x[0][0] - 1) + std::abs(x[1][0] - 1) + std::abs(x[1][2] - 3) < 1e-14;
}

bool lists(const sw::queue& q) {
  const std::vector<sw::point<2>> extents{{18, 18}, {10, 34}};
  sw::array_list<double, 2> u(q, extents), next(q, extents);
  sw::fill(q, u[1], 2.0);
  sw::launch(q, sw::args(sw::overwrite(sw::elements(next.interior(1))), sw::read(u)),
             [](sw::list_position<2> here, double& out, auto all) {
               const auto in = all[here.array];
               const auto [i, j] = here.at + 1;
               out = 0.25 * (in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1));
             });
  return next.read_on_host(0)(1, 1) == 0 && next.read_on_host(1)(8, 32) == 2 &&
         next.read_on_host(1)(9, 32) == 0;
}

}  // namespace

int main() {
  const sw::queue q;
  const bool right = rows(q) && segments(q) && sparse(q) && tridiagonal(q) && lists(q);
  std::printf("%s on %s\n", right ? "right" : "wrong", q.device().name.c_str());
  return right ? 0 : 1;
}
