#include "tests/interfaces/blas/contract.hpp"

#include <algorithm>
#include <cmath>

namespace spanwise::test::blas {

dense dense::transposed(bool conjugates) const {
  dense result(columns, rows);
  for (index i = 0; i < rows; ++i)
    for (index j = 0; j < columns; ++j) result(j, i) = (*this)(i, j).conjugated(conjugates);
  return result;
}

double arithmetic::fma(double a, double b, double c) const {
  if (!is_single()) return std::fma(a, b, c);
  return std::fma(static_cast<float>(a), static_cast<float>(b), static_cast<float>(c));
}

number arithmetic::add(number z, number w) const {
  return {rounded(z.re + w.re), rounded(z.im + w.im)};
}

number arithmetic::times(number s, number z) const {
  if (!is_complex()) return {rounded(s.re * z.re)};
  return {fma(-s.im, z.im, rounded(s.re * z.re)), fma(s.im, z.re, rounded(s.re * z.im))};
}

number arithmetic::multiply_add(number s, number z, number t) const {
  if (!is_complex()) return {fma(s.re, z.re, t.re)};
  return {fma(-s.im, z.im, fma(s.re, z.re, t.re)), fma(s.im, z.re, fma(s.re, z.im, t.im))};
}

number arithmetic::divide(number z, number by) const {
  if (!is_complex()) return {rounded(z.re / by.re)};
  const bool is_flat = std::abs(by.re) >= std::abs(by.im);
  const double ratio = rounded(is_flat ? by.im / by.re : by.re / by.im);
  const double length = is_flat ? fma(by.im, ratio, by.re) : fma(by.re, ratio, by.im);
  const number turned = times(is_flat ? number{1, -ratio} : number{ratio, -1}, z);
  return {rounded(turned.re / length), rounded(turned.im / length)};
}

number arithmetic::scaled(number alpha, number z) const {
  if (alpha.im != 0) return times(alpha, z);
  return {rounded(alpha.re * z.re), rounded(alpha.re * z.im)};
}

number arithmetic::add_scaled(number alpha, number z, number t) const {
  if (alpha.im != 0) return multiply_add(alpha, z, t);
  return {fma(alpha.re, z.re, t.re), fma(alpha.re, z.im, t.im)};
}

number arithmetic::finish(number alpha, bool has_product, number total, number beta,
                          number old) const {
  const number t = has_product ? scaled(alpha, total) : number{};
  return beta.is(0) ? t : add_scaled(beta, old, t);
}

number arithmetic::from_four_sums(const std::function<double(part, part)>& sum) const {
  constexpr part re = &number::re, im = &number::im;
  if (!is_complex()) return {sum(re, re)};
  return {rounded(sum(re, re) - sum(im, im)), rounded(sum(im, re) + sum(re, im))};
}

namespace {

double fold(const arithmetic& type, std::vector<double> lanes) {
  for (std::size_t half = lanes.size() / 2; half > 0; half /= 2)
    for (std::size_t l = 0; l < half; ++l) lanes[l] = type.rounded(lanes[l] + lanes[l + half]);
  return lanes[0];
}

index pieces(index count, index size) { return (count + size - 1) / size; }

}  // namespace

double arithmetic::reduce(const std::vector<double>& terms) const {
  const index n = std::ssize(terms), tile = 2048 * pieces(n, 1 << 23);
  std::vector<double> of_tiles(256);
  for (index first = 0; first < n; first += tile) {
    const index m = std::min(tile, n - first), run = 32 * pieces(m, 256);
    std::vector<double> lanes(256);
    for (index i = 0; i < m; ++i) {
      double& lane = lanes[32 * (i / run) + i % 32];
      lane = rounded(lane + terms[first + i]);
    }
    double& lane = of_tiles[first / tile % 256];
    lane = rounded(lane + fold(*this, lanes));
  }
  return fold(*this, of_tiles);
}

number arithmetic::dot(const factors& terms) const {
  return from_four_sums([&](part left, part right) {
    std::vector<double> products;
    products.reserve(terms.size());
    for (const auto& [x, y] : terms) products.push_back(rounded(x.*left * y.*right));
    return reduce(products);
  });
}

double arithmetic::norm(const std::vector<double>& parts) const {
  const double limit = is_single() ? 0x1p44 : 0x1p400, scale = limit * limit;
  std::vector<double> small(parts.size()), ordinary = small, large = small;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const double x = std::abs(parts[i]);
    if (x < 1 / limit) {
      small[i] = rounded((x * scale) * (x * scale));
    } else if (x > limit) {
      large[i] = rounded((x / scale) * (x / scale));
    } else {
      ordinary[i] = rounded(x * x);
    }
  }
  const double s = reduce(small), o = reduce(ordinary), l = reduce(large);
  const auto root = [&](double upper, double lower) {
    return rounded(std::sqrt(rounded(upper + rounded(rounded(lower / scale) / scale))));
  };
  return rounded(l != 0 ? root(l, o) * scale : o != 0 ? root(o, s) : root(s, 0) / scale);
}

number arithmetic::lane_sum(const factors& terms, index position) const {
  const index count = 64 / ((is_single() ? 4 : 8) * (is_complex() ? 2 : 1));
  return add({}, from_four_sums([&](part left, part right) {
               std::vector<double> lanes(count);
               index at = position;
               for (const auto& [a, x] : terms) {
                 double& lane = lanes[at++ & (count - 1)];
                 lane = fma(a.*left, x.*right, lane);
               }
               return fold(*this, lanes);
             }));
}

number arithmetic::gemv_total(const factors& terms) const {
  number total;
  for (index first = 0; first < std::ssize(terms); first += 1024) {
    const auto end = terms.begin() + std::min(first + 1024, std::ssize(terms));
    total = add(total, lane_sum({terms.begin() + first, end}, 0));
  }
  return total;
}

number arithmetic::gemm_total(const factors& terms) const {
  return from_four_sums([&](part left, part right) {
    double total = 0;
    for (std::size_t first = 0; first < terms.size(); first += 4096) {
      double s = 0;
      for (std::size_t l = first; l < std::min(first + 4096, terms.size()); ++l)
        s = fma(terms[l].first.*left, terms[l].second.*right, s);
      total = rounded(total + s);
    }
    return total;
  });
}

void arithmetic::apply_triangle(const dense& a, bool is_lower, bool is_unit, bool solves, dense& b,
                                index first, index end) const {
  const index side = end - first;
  if (side <= 64) {
    // Rows are counted from the corner that has one element.
    const auto row = [&](index count) { return is_lower ? first + count : end - 1 - count; };
    for (index turn = 0; turn < side; ++turn) {
      const index count = solves ? turn : side - 1 - turn, i = row(count);
      for (index j = 0; j < b.columns; ++j) {
        number t = solves || is_unit ? b(i, j) : times(a(i, i), b(i, j));
        for (index l = 0; l < count; ++l)
          t = multiply_add(solves ? -a(i, row(l)) : a(i, row(l)), b(row(l), j), t);
        b(i, j) = solves && !is_unit ? divide(t, a(i, i)) : t;
      }
    }
    return;
  }

  index cut = 64;
  while (2 * cut < side) cut *= 2;
  std::pair source{first, first + cut}, target{first + cut, end};
  if (!is_lower) std::swap(source, target);
  const auto half = [&](std::pair<index, index> rows) {
    apply_triangle(a, is_lower, is_unit, solves, b, rows.first, rows.second);
  };
  half(solves ? source : target);
  factors terms(source.second - source.first);
  for (index i = target.first; i < target.second; ++i) {
    for (index j = 0; j < b.columns; ++j) {
      for (index l = source.first; l < source.second; ++l)
        terms[l - source.first] = {a(i, l), b(l, j)};
      b(i, j) = finish({solves ? -1.0 : 1.0}, true, gemm_total(terms), {1}, b(i, j));
    }
  }
  half(solves ? target : source);
}

}  // namespace spanwise::test::blas
