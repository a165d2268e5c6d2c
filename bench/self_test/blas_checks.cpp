// The contract for complex GEMM and for the queues' BLAS routines.
#include <complex>

#include <spanwise/blas.hpp>

#include "bench/self_test/check.hpp"

namespace bench::self_test {
namespace {

namespace sw = spanwise;
using sw::index_t;

/// Seeded values of `T`, which is `Real` or a complex number of it.
template <class T, class Real>
class sample {
 public:
  sample(index_t rows, index_t columns, std::uint64_t seed, int lowest = -3, int highest = 1)
      : rows_(rows), columns_(columns) {
    const std::vector<double> parts = varied(2 * rows * columns, seed, lowest, highest);
    for (std::size_t i = 0; i < parts.size(); i += 2)
      values_.push_back(number(parts[i], parts[i + 1]));
  }

  static T number(double re, [[maybe_unused]] double im) {
    if constexpr (std::is_same_v<T, Real>) {
      return static_cast<Real>(re);
    } else {
      return {static_cast<Real>(re), static_cast<Real>(im)};
    }
  }

  sw::view<T> vector() { return {values_.data(), rows_ * columns_}; }
  sw::view<T, 2, sw::layout_stride> matrix(bool by_columns = false) {
    return {values_.data(), {rows_, columns_}, {by_columns ? 1 : columns_, by_columns ? rows_ : 1}};
  }

  void append_to(results& out) const {
    for (const T value : values_) out.insert(out.end(), {std::real(value), std::imag(value)});
  }

 private:
  index_t rows_, columns_;
  std::vector<T> values_;
};

template <class T, class Real>
results vector_routines(const sw::queue& q) {
  using values = sample<T, Real>;
  constexpr int top = std::numeric_limits<Real>::max_exponent;
  constexpr index_t m = 131, n = 2099;
  const T alpha = values::number(0.3, 0.9), beta = values::number(-0.7, 0.2);
  values a(m, n, 1), x(n, 1, 2), y(m, 1, 3), other(m, n, 4);
  const T inner = sw::dot(q, sw::conjugated(a.vector()), other.vector());
  results out{std::real(inner), std::imag(inner), sw::nrm2(q, a.vector()),
              sw::nrm2(q, values(n, 1, 5, -top, top - 8).vector()),
              sw::nrm2(q, values(n, 1, 6, -top - 9, -top).vector())};
  sw::axpy(q, alpha, other.vector().part({0, n}), x.vector());
  for (const bool by_columns : {false, true}) {
    sw::ger(q, alpha, y.vector(), sw::conjugated(x.vector()), a.matrix(by_columns));
    sw::gemv(q, sw::conjugated(a.matrix(by_columns)), x.vector(), y.vector(), {alpha, beta});
    y.append_to(out);
  }
  x.append_to(out);
  return out;
}

template <class T, class Real>
results matrix_routines(const sw::queue& q) {
  using values = sample<T, Real>;
  constexpr index_t side = 163, other = 45;
  const T alpha = values::number(0.3, 0.9);
  values a(side, side, 1, -7, -4);
  for (index_t i = 0; i < side; ++i) a.matrix()(i, i) += values::number(1, 0.5);
  results out;
  for (const sw::triangle part : {sw::triangle::lower, sw::triangle::upper}) {
    const bool by_columns = part == sw::triangle::upper;
    values b(side, other, 2), c(side, side, 3);
    sw::trmm(q, part, a.matrix(), b.matrix(by_columns), {alpha});
    sw::trsm(q, part, sw::conjugated(a.matrix(true)), b.matrix(by_columns), {alpha});
    sw::syrk(q, part, b.matrix(), c.matrix(by_columns), {alpha, alpha});
    sw::herk(q, part, b.matrix(true), c.matrix(by_columns), {0.3, -0.7});
    b.append_to(out), c.append_to(out);
  }
  return out;
}

/// Each input in each layout, and a k of several segments.
template <class Real, class Path>
check complex_products(const std::string& name, Path path) {
  return {name, [=](const sw::queue& q) {
            using values = sample<std::complex<Real>, Real>;
            results out;
            for (int form = 0; form < 4; ++form) {
              const index_t m = form == 3 ? 9 : 131, k = form == 3 ? 4200 : 67,
                            n = form == 3 ? 17 : 97;
              values a(m, k, 1), b(k, n, 2), c(m, n, 3);
              sw::gemm(q, sw::conjugated(a.matrix(form % 2 == 1)), b.matrix(form > 1),
                       c.matrix(form == 1), {.alpha = {0.3, 0.9}, .beta = {-0.7, 0.2}}, path);
              c.append_to(out);
            }
            return out;
          }};
}

template <class T, class Real>
void add_routines(std::vector<check>& checks, const std::string& type) {
  checks.push_back({"BLAS " + type + ", levels 1 and 2", vector_routines<T, Real>});
  checks.push_back({"BLAS " + type + ", level 3", matrix_routines<T, Real>});
}

}  // namespace

std::vector<check> blas_checks([[maybe_unused]] const sw::queue& tested) {
  std::vector<check> checks{complex_products<double>("GEMM c64, portable", sw::portable),
                            complex_products<float>("GEMM c32, portable", sw::portable)};
#if SPANWISE_NATIVE
  if (sw::has_native_gemm(tested)) {
    checks.push_back(complex_products<double>("GEMM c64, native", sw::native));
    checks.push_back(complex_products<float>("GEMM c32, native", sw::native));
  }
#endif
  add_routines<double, double>(checks, "f64");
  add_routines<float, float>(checks, "f32");
  add_routines<std::complex<double>, double>(checks, "c64");
  add_routines<std::complex<float>, float>(checks, "c32");
  return checks;
}

}  // namespace bench::self_test
