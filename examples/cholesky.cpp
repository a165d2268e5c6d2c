// Factors a positive definite matrix as L L' by blocks, on the best device and on the CPU. The two
// factors have the same bits.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include <spanwise/spanwise.hpp>

namespace sw = spanwise;
using sw::index_t;
using matrix = sw::part_of<double, 2>;

constexpr sw::triangle lower = sw::triangle::lower;

// A column at a time, for the blocks on the diagonal.
void factor_block(const sw::queue& q, const matrix& a) {
  const index_t n = a.extent(0);
  for (index_t j = 0; j < n; ++j) {
    const matrix done = a.part({j, n}, {0, j}), pivot = a.part({j, j + 1}, {j, j + 1});
    sw::gemv(q, done, done.slice<0>(0), a.part({j, n}, sw::all).slice<1>(j),
             {.alpha = -1, .beta = 1});
    sw::launch(q, sw::args(sw::update(sw::elements(pivot))),
               [](auto, double& x) { x = std::sqrt(x); });
    sw::trsm(q, lower, pivot, a.part({j + 1, n}, {j, j + 1}), {.on_right = true});
  }
}

// L takes the place of the lower triangle.
void factor(const sw::queue& q, const matrix& a, index_t block) {
  const index_t n = a.extent(0);
  for (index_t first = 0; first < n; first += block) {
    const sw::range own{first, std::min(first + block, n)}, rest{own.end, n};
    const matrix diagonal = a.part(own, own), panel = a.part(rest, own);
    factor_block(q, diagonal);
    sw::trsm(q, sw::triangle::upper, diagonal.transposed(), panel, {.on_right = true});
    sw::syrk(q, lower, panel, a.part(rest, rest), {.alpha = -1, .beta = 1});
  }
}

double element(index_t i, index_t j) { return 1 / static_cast<double>(1 + std::abs(i - j)); }

std::vector<double> factor_on(const sw::queue& q, index_t n) {
  sw::array<double, 2> a(q, n, n);
  const auto initial = a.overwrite_on_host();
  for (index_t i = 0; i < n; ++i)
    for (index_t j = 0; j < n; ++j) initial(i, j) = element(i, j);
  factor(q, a.whole(), 128);
  const double* const result = a.read_on_host().data();
  return {result, result + a.size()};
}

int main() {
  constexpr index_t n = 333;
  const sw::queue q;
  const std::vector<double> l = factor_on(q, n);
  const bool agree = l == factor_on(sw::queue(sw::backend::cpu), n);

  bool is_accurate = true;
  for (index_t i = 0; i < n; ++i) {
    for (index_t j = 0; j <= i; ++j) {
      double sum = 0;
      for (index_t k = 0; k <= j; ++k) sum += l[i * n + k] * l[j * n + k];
      is_accurate = is_accurate && std::abs(sum - element(i, j)) < 1e-13;
    }
  }
  std::printf("On %s, L L' is %s A, and L %s the CPU's bits.\n", q.device().name.c_str(),
              is_accurate ? "close to" : "far from", agree ? "has" : "lacks");
  return agree && is_accurate ? 0 : 1;
}
