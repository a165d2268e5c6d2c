// Complex GEMM and the routines of blas.hpp, against the plain loops that also test the BLAS
// library.
#include <spanwise/blas.hpp>

#include <bit>
#include <cmath>
#include <complex>
#include <random>

#include <spanwise/recording.hpp>

#include "tests/interfaces/blas/contract.hpp"
#include "tests/support/testing.hpp"

namespace spanwise::test::blas {
namespace {

template <class T>
number number_of(T value) {
  return {std::real(value), std::imag(value)};
}

bool are_alike(double one, double other) {
  return std::bit_cast<std::uint64_t>(one) == std::bit_cast<std::uint64_t>(other) ||
         (std::isnan(one) && std::isnan(other));
}

/// A seeded case in one of the four types.
template <class T>
struct routine_case {
  using Real = decltype(std::real(T{}));
  static constexpr bool is_complex = !std::is_same_v<T, Real>;
  static constexpr arithmetic type{"dszc"[2 * is_complex + (sizeof(Real) == 4)]};

  explicit routine_case(int round) : random(round), has_specials(round % 7 == 6) {}

  index below(index limit) { return static_cast<index>(random() % limit); }
  bool flip() { return below(2) == 0; }
  index size(index most) { return below(1 + (below(3) == 0 ? most : most / 6)); }

  number value() {
    const auto part = [&] {
      constexpr double specials[] = {INFINITY, NAN, -0.0, 0x1p-140};
      const std::uint64_t bits = random();
      if (has_specials && bits % 128 == 0) return type.rounded(specials[bits / 128 % 4]);
      return type.rounded(static_cast<double>(static_cast<index>(bits)) * 0x1p-70 *
                          (1 << bits % 8));
    };
    return {part(), is_complex ? part() : 0};
  }
  number factor() {
    const number any = value();
    return std::array<number, 8>{{{0}, {1}, {any.re}, any, any, any, any, any}}[below(8)];
  }
  static T typed(number z) {
    if constexpr (is_complex) {
      return {static_cast<Real>(z.re), static_cast<Real>(z.im)};
    } else {
      return static_cast<Real>(z.re);
    }
  }

  /// Part of an array, by rows or by columns, with margins and sometimes gaps. `values` holds what
  /// it should hold.
  struct operand {
    operand(routine_case& c, index rows, index columns, index batches = 1)
        : values(batches * rows, columns),
          height(rows),
          by_columns(c.flip()),
          gap(c.below(5) == 0 ? 2 : 1),
          margin(c.below(3)),
          memory(test_queue(), batches, (by_columns ? columns : rows) + margin,
                 (by_columns ? rows : columns) * gap + margin) {
      for (number& each : values.values) each = c.value();
    }

    part_of<T, 3, layout_stride> batch() {
      const auto lines =
          memory.part(all, {margin, memory.extent(1)}, {margin, memory.extent(2)}).every(1, 1, gap);
      return by_columns ? each_transposed(lines) : lines;
    }
    auto matrix() { return batch().template slice<0>(0); }
    auto vector() { return matrix().template slice<1>(0); }

    std::vector<T> image() const {
      std::vector<T> elements(memory.size(), T(77));
      const view<T, 3> whole(elements.data(), memory.extents());
      for (index row = 0; row < values.rows; ++row) {
        for (index i = row % height, j = 0; j < values.columns; ++j)
          whole(row / height, margin + (by_columns ? j : i), margin + (by_columns ? i : j) * gap) =
              typed(values(row, j));
      }
      return elements;
    }
    operand& upload() {
      std::ranges::copy(image(), memory.overwrite_on_host().data());
      return *this;
    }
    void check() const {
      const std::vector<T> found = to_vector(memory), expected = image();
      for (std::size_t i = 0; i < found.size(); ++i) {
        if (!are_alike(std::real(found[i]), std::real(expected[i])) ||
            !are_alike(std::imag(found[i]), std::imag(expected[i])))
          FAIL("element ", i, " of ", values.rows, " x ", values.columns, " is ", found[i],
               ", not ", expected[i]);
      }
    }
    void spoil() { std::ranges::fill(values.values, number{NAN, NAN}); }

    dense values;
    index height;
    bool by_columns;
    index gap, margin;
    array<T, 3> memory;
  };

  std::mt19937_64 random;
  bool has_specials;
};

/// Calls `use` with the part, marked as conjugated if that is asked for.
void with_conjugate_if(bool conjugates, const auto& part, const auto& use) {
  conjugates ? use(conjugated(part)) : use(part);
}

number row_times_row(const arithmetic& type, const dense& a, index i, bool conjugates_a,
                     const dense& b, index j, bool conjugates_b) {
  factors terms(a.columns);
  for (index l = 0; l < a.columns; ++l)
    terms[l] = {a(i, l).conjugated(conjugates_a), b(j, l).conjugated(conjugates_b)};
  return type.gemm_total(terms);
}

}  // namespace

#define EVERY_TYPE double, float, std::complex<double>, std::complex<float>

TEST_CASE_TEMPLATE("complex GEMM has the contract's bits on each path", T, std::complex<double>,
                   std::complex<float>) {
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    routine_case<T> c(round);
    const index m = round == 0 ? 131 : c.size(50), n = round == 0 ? 70 : c.size(50);
    const index k = round == 1 ? 4099 : c.size(70), batches = round > 1 && c.flip() ? 3 : 1;
    const bool conjugates_a = c.flip(), conjugates_b = c.flip();
    const number alpha = c.factor(), beta = c.factor();
    typename routine_case<T>::operand a(c, m, k, batches), b(c, k, n), out(c, m, n, batches);
    if (alpha.is(0)) a.spoil();
    if (beta.is(0)) out.spoil();
    const dense old = out.values, columns = b.values.transposed();
    dense expected = old;
    for (index i = 0; i < batches * m; ++i) {
      for (index j = 0; j < n; ++j) {
        const number total =
            row_times_row(c.type, a.values, i, conjugates_a, columns, j, conjugates_b);
        expected(i, j) = c.type.finish(alpha, !alpha.is(0) && k > 0, total, beta, old(i, j));
      }
    }
    a.upload(), b.upload();
    const auto check_path = [&](auto... path) {
      out.values = old, out.upload().values = expected;
      with_conjugate_if(conjugates_a, a.batch(), [&](const auto& left) {
        with_conjugate_if(conjugates_b, b.matrix(), [&](const auto& right) {
          gemm(test_queue(), left, right, out.batch(), {c.typed(alpha), c.typed(beta)}, path...);
        });
      });
      out.check();
    };
    check_path(portable);
    if (has_native_gemm(test_queue())) check_path();
    CHECK(query_gemm(test_queue(), a.batch(), b.matrix(), out.batch()).is_native ==
          (has_native_gemm(test_queue()) && m * n > 0));
  }
}

TEST_CASE("a complex product whose sums need more than 1 GiB is done in pieces") {
  if (test_queue().device().kind != backend::cuda && test_queue().device().kind != backend::hip &&
      !full_tests())
    return skip_because("without a GPU it is slow, and runs with --full");
  using T = std::complex<double>;
  for (const point<3> extents : {point<3>{1, 6001, 5999}, {1, 33, 1'100'003}, {5, 2700, 2701}}) {
    const index batches = extents[0], m = extents[1], n = extents[2];
    array<T, 3> a(test_queue(), batches, m, 1), b(test_queue(), batches, 1, n),
        c(test_queue(), batches, m, n);
    for (array<T, 3>* input : {&a, &b}) {
      T* const values = input->overwrite_on_host().data();
      for (index i = 0; i < input->size(); ++i)
        values[i] = {static_cast<double>(i), static_cast<double>(i % 7)};
    }
    gemm(test_queue(), a, b, c, {}, portable);
    const T *left = a.read_on_host().data(), *right = b.read_on_host().data(),
            *out = c.read_on_host().data();
    index wrong = 0;
    for (index i = 0; i < c.size(); i += 97)
      wrong += out[i] == left[i / n] * right[i / n / m * n + i % n] ? 0 : 1;
    CHECK(wrong == 0);
  }
}

TEST_CASE_TEMPLATE("dot, nrm2 and axpy have the contract's bits", T, EVERY_TYPE) {
  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    routine_case<T> c(round);
    const index n = round == 0 ? 70'001 : c.size(5000);
    const bool conjugates_x = c.flip(), conjugates_y = c.flip();
    typename routine_case<T>::operand x(c, n, 1), y(c, n, 1), result(c, 1, 1);
    factors terms;
    for (index i = 0; i < n; ++i)
      terms.emplace_back(x.values(i, 0).conjugated(conjugates_x),
                         y.values(i, 0).conjugated(conjugates_y));
    with_conjugate_if(conjugates_x, x.upload().vector(), [&](const auto& left) {
      with_conjugate_if(conjugates_y, y.upload().vector(), [&](const auto& right) {
        dot(test_queue(), left, right, result.upload().vector());
        result.values(0, 0) = c.type.dot(terms), result.check();
        result.values(0, 0) = number_of(dot(test_queue(), left, right)), result.check();
      });
    });

    const number alpha = c.factor();
    axpy(test_queue(), c.typed(alpha), x.vector(), y.vector());
    for (index i = 0; i < n && !alpha.is(0); ++i)
      y.values(i, 0) = c.type.add_scaled(alpha, x.values(i, 0), y.values(i, 0));
    y.check();

    const int range = c.type.is_single() ? 120 : 1000;
    const int exponent = static_cast<int>(c.below(index{2} * range)) - range;
    std::vector<double> parts;
    for (number& z : x.values.values) {
      z = c.type.scaled({std::ldexp(1.0, exponent - static_cast<int>(c.below(20)))}, z);
      parts.push_back(z.re);
      if (c.is_complex) parts.push_back(z.im);
    }
    CHECK(are_alike(nrm2(test_queue(), x.upload().vector()), c.type.norm(parts)));
  }
}

TEST_CASE_TEMPLATE("gemv and ger have the contract's bits in every layout", T, EVERY_TYPE) {
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    routine_case<T> c(round);
    const index m = round < 3 ? 37 : c.size(150), n = round < 3 ? 2051 : c.size(300);
    const bool conjugates = c.flip();
    const number alpha = c.factor(), beta = c.factor();
    typename routine_case<T>::operand a(c, m, n), x(c, n, 1), y(c, m, 1);
    if (beta.is(0)) y.spoil();
    with_conjugate_if(conjugates, a.upload().matrix(), [&](const auto& matrix) {
      gemv(test_queue(), matrix, x.upload().vector(), y.upload().vector(),
           {c.typed(alpha), c.typed(beta)});
    });
    const bool has_product = !alpha.is(0) && n > 0;
    factors terms(n);
    for (index i = 0; i < m && (has_product || !beta.is(1)); ++i) {
      for (index j = 0; j < n; ++j)
        terms[j] = {a.values(i, j).conjugated(conjugates), x.values(j, 0)};
      y.values(i, 0) =
          c.type.finish(alpha, has_product, c.type.gemv_total(terms), beta, y.values(i, 0));
    }
    y.check();

    with_conjugate_if(conjugates, x.vector(), [&](const auto& second) {
      ger(test_queue(), c.typed(alpha), y.vector(), second, a.matrix());
    });
    for (index j = 0; j < n && !alpha.is(0); ++j) {
      const number t = c.type.scaled(alpha, x.values(j, 0).conjugated(conjugates));
      for (index i = 0; i < m; ++i)
        a.values(i, j) = c.type.multiply_add(y.values(i, 0), t, a.values(i, j));
    }
    a.check();
  }
}

TEST_CASE_TEMPLATE("ger skips a stored line whose factor is zero", T, EVERY_TYPE) {
  for (int round = 0; round < 12; ++round) {
    CAPTURE(round);
    routine_case<T> c(round);
    typename routine_case<T>::operand a(c, 5, 19), x(c, 5, 1), y(c, 19, 1);
    x.values(1, 0) = y.values(2, 0) = {0};
    x.values(3, 0) = y.values(17, 0) = {INFINITY};
    ger(test_queue(), T(1), x.upload().vector(), y.upload().vector(), a.upload().matrix());
    for (index i = 0; i < 5; ++i) {
      for (index j = 0; j < 19; ++j) {
        if (!(a.by_columns ? y.values(j, 0) : x.values(i, 0)).is(0))
          a.values(i, j) = c.type.multiply_add(x.values(i, 0), y.values(j, 0), a.values(i, j));
      }
    }
    a.check();
  }
}

TEST_CASE_TEMPLATE("syrk and herk have GEMM's bits in one triangle", T, EVERY_TYPE) {
  for (int round = 0; round < 30; ++round) {
    CAPTURE(round);
    routine_case<T> c(round);
    // A GPU takes up to about 1500 rows as one square.
    const index large = test_queue().device().compute_units > 32 ? 2701 : 391;
    const index n = round < 2 ? large + index{round} * 130 : c.size(150),
                k = round < 2 ? 3 : c.size(40);
    const bool is_lower = round % 2 == 0, is_hermitian = c.flip(), conjugates = c.flip();
    number alpha = round < 2 ? c.value() : c.factor(), beta = c.factor();
    if (is_hermitian) alpha.im = beta.im = 0;
    typename routine_case<T>::operand a(c, n, k), out(c, n, n);
    if (beta.is(0)) out.spoil();
    const triangle part = is_lower ? triangle::lower : triangle::upper;
    with_conjugate_if(conjugates, a.upload().matrix(), [&](const auto& matrix) {
      is_hermitian ? herk(test_queue(), part, matrix, out.upload().matrix(), {alpha.re, beta.re})
                   : syrk(test_queue(), part, matrix, out.upload().matrix(),
                          {c.typed(alpha), c.typed(beta)});
    });
    const bool has_product = !alpha.is(0) && k > 0;
    for (index i = 0; i < n && (has_product || !beta.is(1)); ++i) {
      for (index j = is_lower ? 0 : i; j < (is_lower ? i + 1 : n); ++j) {
        const number total =
            row_times_row(c.type, a.values, i, conjugates, a.values, j, conjugates != is_hermitian);
        out.values(i, j) = c.type.finish(alpha, has_product, total, beta, out.values(i, j));
      }
      if (is_hermitian) out.values(i, i).im = 0;
    }
    out.check();
  }
}

TEST_CASE_TEMPLATE("trmm and trsm have the contract's bits in every layout", T, EVERY_TYPE) {
  for (int round = 0; round < 48; ++round) {
    CAPTURE(round);
    routine_case<T> c(round);
    const index side = round < 4 ? 331 : c.size(140), other = round < 4 ? 9 : c.size(70);
    const bool solves = round % 2 == 0, is_lower = round / 2 % 2 == 0, on_right = c.flip();
    const bool conjugates = c.flip(), is_unit = c.below(3) == 0;
    const number alpha = round < 4 ? c.value() : c.factor();
    typename routine_case<T>::operand a(c, side, side),
        b(c, on_right ? other : side, on_right ? side : other);
    for (index i = 0; i < side; ++i) {
      for (index j = 0; j < side; ++j) {
        number& z = a.values(i, j);
        z = i == j
                ? c.type.add(z, {i % 2 == 0 || !c.is_complex ? 2.0 : 0.0, c.is_complex ? 1.5 : 0})
                : c.type.scaled({0.125}, z);
        if (i == j ? is_unit : (i > j) != is_lower) z = {NAN, NAN};
      }
    }
    if (alpha.is(0)) b.spoil();
    const triangle part = is_lower ? triangle::lower : triangle::upper;
    const triangular_options<T> options{c.typed(alpha), on_right, is_unit};
    with_conjugate_if(conjugates, a.upload().matrix(), [&](const auto& matrix) {
      solves ? trsm(test_queue(), part, matrix, b.upload().matrix(), options)
             : trmm(test_queue(), part, matrix, b.upload().matrix(), options);
    });

    const dense turned = a.values.transposed(conjugates);
    dense x = on_right ? b.values.transposed() : b.values;
    for (number& z : x.values) z = alpha.is(0) ? number{} : c.type.scaled(alpha, z);
    if (!alpha.is(0))
      c.type.apply_triangle(on_right ? turned : turned.transposed(), is_lower != on_right, is_unit,
                            solves, x, 0, side);
    b.values = on_right ? x.transposed() : x;
    b.check();
  }
}

TEST_CASE("the routines take host containers, and can be recorded on arrays") {
  const queue& q = test_queue();
  std::vector<double> x{3, 4}, y{1, 1}, lower{2, 9, 1, 4};
  CHECK(nrm2(q, x) == 5);
  gemv(q, view(lower.data(), 2, 2), x, y, {.beta = 1});
  CHECK(y == std::vector<double>{43, 20});

  array<double, 2> a(q, 2, 2), b(q, 2, 1);
  array<double> length(q, 1);
  std::ranges::copy(lower, a.overwrite_on_host().data());
  std::ranges::copy(std::array{8.0, 20.0}, b.overwrite_on_host().data());
  const recording step(q, [&] {
    trsm(q, triangle::lower, a, b);
    dot(q, b.whole().flat(), b.whole().flat(), length);
  });
  step.replay();
  CHECK(to_vector(length) == std::vector<double>{32});
  step.replay();
  CHECK(to_vector(b) == std::vector<double>{2, 0.5});
}

TEST_CASE("the routines name a bad argument, and write nothing") {
  const queue& q = test_queue();
  std::vector<float> memory(40, 1), two(2, 1), three(3, 1);
  const view<float, 2> wide(memory.data(), 2, 3), square(memory.data() + 10, 3, 3);
  const auto refuses = [](const char* text, const std::function<void()>& call) {
    check_error(errc::invalid_argument, text, call);
  };
  refuses("dot: x has 2 elements but y has 3 elements", [&] { dot(q, two, three); });
  refuses("axpy: x has 2 elements but y has 3", [&] { axpy(q, 2, two, three); });
  refuses("gemv: a has 3 columns but x has 2", [&] { gemv(q, wide, two, three); });
  refuses("gemv: a has 3 rows but y has 2", [&] { gemv(q, square, three, two); });
  refuses("ger: x has 3 elements but a has 2 rows", [&] { ger(q, 2, three, three, wide); });
  refuses("ger: y has 2 elements but a has 3 columns", [&] { ger(q, 2, two, two, wide); });
  refuses("syrk: c has 2 rows but c has 3 columns",
          [&] { syrk(q, triangle::lower, square, wide); });
  refuses("herk: a has 2 rows but c has 3 rows", [&] { herk(q, triangle::lower, wide, square); });
  refuses("trmm: a has 2 rows but a has 3 columns",
          [&] { trmm(q, triangle::upper, wide, square); });
  refuses("trsm: a has 3 rows but b has 2 rows", [&] { trsm(q, triangle::upper, square, wide); });
  refuses("the triangle 2 is unknown",
          [&] { trsm(q, static_cast<triangle>(2), square, wide, {.on_right = true}); });
  refuses("a is 2 x 3 with row stride 2", [&] {
    gemv(q, view<float, 2, layout_stride>(memory.data(), {2, 3}, {2, 1}), three, two);
  });
  check_error(errc::overlap, "gemv: y", [&] { gemv(q, square, three, three); });
  check_error(errc::overlap, "trsm: b", [&] { trsm(q, triangle::lower, square, square); });
  CHECK(memory == std::vector<float>(40, 1));
  CHECK(two == std::vector<float>(2, 1));
  CHECK(three == std::vector<float>(3, 1));
}

}  // namespace spanwise::test::blas
