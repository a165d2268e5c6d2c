#include <omp.h>

#include <cfenv>
#include <cmath>
#include <future>
#include <limits>

#include "src/interfaces/blas/matrix_lines.hpp"
#include "tests/operations/blas/routes.hpp"

// Declared as a program that knows nothing of spanwise would.
extern "C" {
void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*,
            const double*, const int*, const double*, const int*, const double*, double*,
            const int*);
void sgemm_(const char*, const char*, const int*, const int*, const int*, const float*,
            const float*, const int*, const float*, const int*, const float*, float*, const int*);
void cblas_dgemm(int, int, int, int, int, int, double, const double*, int, const double*, int,
                 double, double*, int);
void cblas_sgemm(int, int, int, int, int, int, float, const float*, int, const float*, int, float,
                 float*, int);
void cblas_zgemm(int, int, int, int, int, int, const void*, const void*, int, const void*, int,
                 const void*, void*, int);
}

namespace {

using namespace spanwise::test;

enum { row_major = 101, column_major, no_transpose = 111, transpose, adjoint };

std::string last_complaint;

bool is_by_rows(const stored_matrix& matrix) {
  // With both strides 1, the matrix is one row or one column, and that is the leading dimension.
  return matrix.place.column_stride == 1 && (matrix.place.row_stride != 1 || matrix.columns <= 1);
}

int leading(const stored_matrix& matrix) {
  return static_cast<int>(std::max(matrix.place.row_stride, matrix.place.column_stride));
}

template <class Real>
stored_matrix multiply(gemm_case x, bool through_fortran, auto* fortran_gemm, auto* cblas_gemm) {
  const auto m = static_cast<int>(x.shape.m), n = static_cast<int>(x.shape.n),
             k = static_cast<int>(x.shape.k);
  const auto alpha = static_cast<Real>(x.alpha), beta = static_cast<Real>(x.beta);
  const auto *a = static_cast<Real*>(x.a.first()), *b = static_cast<Real*>(x.b.first());
  auto* c = static_cast<Real*>(x.c.first());
  const int lda = leading(x.a), ldb = leading(x.b), ldc = leading(x.c);
  const bool by_rows = is_by_rows(x.c);
  const bool transa = is_by_rows(x.a) != by_rows, transb = is_by_rows(x.b) != by_rows;
  if (through_fortran && !by_rows) {
    fortran_gemm(transa ? "t" : "N", transb ? "Conjugate" : "no", &m, &n, &k, &alpha, a, &lda, b,
                 &ldb, &beta, c, &ldc);
  } else {
    cblas_gemm(by_rows ? row_major : column_major, transa ? transpose : no_transpose,
               transb ? transpose : no_transpose, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
  }
  return x.c;
}

/// Describes the first wrong result, if there is one.
std::string run_random_cases(unsigned seed, int count) {
  std::mt19937_64 random(seed);
  for (int round = 0; round < count; ++round) {
    gemm_shape shape = random_shape(random);
    shape.batches = 1;
    gemm_case inputs = random_case(shape, all_gemm_types[round % 2], random, true);
    inputs.bias = {};
    const bool through_fortran = round % 3 != 0;
    const stored_matrix result =
        round % 2 == 0 ? multiply<double>(inputs, through_fortran, dgemm_, cblas_dgemm)
                       : multiply<float>(inputs, through_fortran, sgemm_, cblas_sgemm);
    const bool returns_quickly = (inputs.alpha == 0 || shape.k == 0) && inputs.beta == 1;
    const std::string difference =
        first_difference(result, returns_quickly ? inputs.c : expected_result(inputs));
    if (!difference.empty()) return describe(inputs) + ": " + difference;
  }
  return {};
}

/// Of C = A B + C in the last corner of matrices of ones, with these three values there.
template <class Real>
int flags_of_corner(int side, Real a_value, Real b_value, Real c_value, auto* cblas_gemm) {
  std::vector<Real> a(static_cast<std::size_t>(side) * side, 1), b = a, c = a;
  a.back() = a_value, b.back() = b_value, c.back() = c_value;
  std::feclearexcept(FE_ALL_EXCEPT);
  cblas_gemm(row_major, no_transpose, no_transpose, side, side, side, 1, a.data(), side, b.data(),
             side, 1, c.data(), side);
  return std::fetestexcept(FE_ALL_EXCEPT);
}

template <class Real>
void check_flags(auto* cblas_gemm) {
  constexpr Real infinity = std::numeric_limits<Real>::infinity(),
                 largest = std::numeric_limits<Real>::max();
  for (const int side : {3, 131}) {
    CAPTURE(side);
    const auto flags = [&](Real a, Real b, Real c) {
      return flags_of_corner(side, a, b, c, cblas_gemm);
    };
    CHECK(flags(1, 1, 1) == 0);
    CHECK(flags(infinity, 1, 1) == 0);
    CHECK(flags(1, infinity, 1) == 0);
    CHECK(flags(1, 1, NAN) == 0);
    CHECK(flags(infinity, 0, 1) == FE_INVALID);
    CHECK(flags(infinity, 1, -infinity) == FE_INVALID);
    CHECK(flags(largest, 2, 1) == (FE_OVERFLOW | FE_INEXACT));
    CHECK(flags(largest, 1, largest) == (FE_OVERFLOW | FE_INEXACT));
  }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" void xerbla_(const char* routine, const int* position, std::size_t routine_length) {
  last_complaint = std::string(routine, routine_length) + std::to_string(*position);
}

extern "C" void cblas_xerbla(int position, const char* routine, const char*, ...) {
  last_complaint = routine + (" " + std::to_string(position));
}
#pragma GCC visibility pop

TEST_CASE("BLAS calls give the contract's bits from many threads at once") {
  std::future<std::string> threads[4];
  for (unsigned seed = 0; seed < 4; ++seed)
    threads[seed] = std::async(std::launch::async, run_random_cases, seed, case_count(20));
  for (auto& thread : threads) CHECK(thread.get() == "");
}

TEST_CASE("BLAS calls give the contract's bits inside a parallel region") {
  std::string differences[3];
#pragma omp parallel for num_threads(3)
  for (unsigned i = 0; i < 3; ++i) differences[i] = run_random_cases(10 + i, case_count(10));
  for (const std::string& difference : differences) CHECK(difference == "");
}

TEST_CASE("a BLAS product that is large enough for a GPU has the CPU's bits") {
  std::mt19937_64 random(20);
  const gemm_case inputs = dense_case({769, 770, 771}, all_gemm_types[1], random);
  const sw::queue cpu(sw::backend::cpu);
  const route on_cpu{cpu, nullptr, has_native_gemm(cpu), false, false};
  CHECK(first_difference(multiply<float>(inputs, false, sgemm_, cblas_sgemm),
                         on_cpu.multiply(inputs)) == "");
}

TEST_CASE("a complex BLAS product keeps its conjugates, factors and flags on any device") {
  const double a[] = {1, 2}, b[] = {3, 5}, alpha[] = {0, 1}, beta[] = {2, 1};
  double c[] = {7, 11};
  cblas_zgemm(row_major, adjoint, no_transpose, 1, 1, 1, alpha, a, 1, b, 1, beta, c, 1);
  CHECK(std::vector(c, c + 2) == std::vector<double>{4, 42});
  const double huge[] = {0, std::numeric_limits<double>::max()};
  std::feclearexcept(FE_ALL_EXCEPT);
  cblas_zgemm(row_major, no_transpose, adjoint, 1, 1, 1, alpha, huge, 1, b, 1, beta, c, 1);
  CHECK(std::fetestexcept(FE_OVERFLOW) != 0);
}

TEST_CASE("BLAS updates one block of a matrix from two others, as LAPACK does") {
  double lu[9] = {9, 1, 2, 3, 10, 20, 4, 30, 40};
  cblas_dgemm(column_major, no_transpose, no_transpose, 2, 2, 1, -1, lu + 1, 3, lu + 3, 3, 1,
              lu + 4, 3);
  CHECK(std::vector(lu, lu + 9) == std::vector<double>{9, 1, 2, 3, 7, 14, 4, 26, 32});
}

TEST_CASE("BLAS uses the old values of an input that C overlaps") {
  std::mt19937_64 random(21);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int round = 0; round < case_count(200); ++round) {
    const int most = round % 20 == 0 ? 150 : 9;
    const int m = 1 + below(most), n = 1 + below(most), k = 1 + below(most);
    const int layout = row_major + below(2), transa = no_transpose + below(2),
              transb = no_transpose + below(2);
    const int lda = most + below(2), ldb = most + below(2), ldc = most + below(2);
    const int a = below(3 * most), b = below(3 * most), c = round % 3 == 0 ? a : below(3 * most);
    const double beta = below(2);
    const std::vector<double> old = varied_values(sw::index_t{most} * (most + 4), round);
    std::vector<double> apart = old, together = old;
    cblas_dgemm(layout, transa, transb, m, n, k, 2, &old[a], lda, &old[b], ldb, beta, &apart[c],
                ldc);
    cblas_dgemm(layout, transa, transb, m, n, k, 2, &together[a], lda, &together[b], ldb, beta,
                &together[c], ldc);
    CAPTURE(round);
    REQUIRE(together == apart);
    REQUIRE(together != old);
  }
}

TEST_CASE("blocks of one array are not copied unless they share an element") {
  const double array[64] = {};
  const auto block = [&](int row, int column, int rows, int columns) {
    return spanwise::detail::blas::matrix_lines(
        spanwise::detail::strided_matrix<const void>{&array[row + 8 * column], 1, 8, 0}, rows,
        columns, element_type::f64);
  };
  CHECK(!may_overlap(block(0, 3, 3, 5), block(3, 3, 5, 5)));
  CHECK(!may_overlap(block(3, 3, 5, 5), block(0, 3, 3, 5)));
  CHECK(!may_overlap(block(3, 0, 5, 3), block(3, 3, 5, 5)));
  CHECK(may_overlap(block(0, 3, 4, 5), block(3, 3, 5, 5)));
  CHECK(may_overlap(block(3, 0, 5, 4), block(3, 3, 5, 5)));
}

TEST_CASE("BLAS raises the floating-point flags that are due, and no others") {
  check_flags<double>(cblas_dgemm);
  check_flags<float>(cblas_sgemm);
}

TEST_CASE("a CPU queue's product raises its threads' flags on the calling one") {
  const sw::queue cpu(sw::backend::cpu);
  if (!has_native_gemm(cpu)) return skip_because("this build has no native kernels");
  const route on_cpu{cpu, nullptr, true, false, false};
  std::mt19937_64 random(22);
  gemm_case inputs = dense_case({200, 100, 200}, all_gemm_types[0], random);
  const int threads = omp_get_max_threads();
  omp_set_num_threads(4);
  for (const int row : {0, 70, 130, 199}) {
    inputs.a.fill(1), inputs.b.fill(0);
    inputs.a.set(0, row, 0, INFINITY);
    std::feclearexcept(FE_ALL_EXCEPT);
    on_cpu.multiply(inputs);
    CHECK(std::fetestexcept(FE_INVALID) != 0);
  }
  omp_set_num_threads(threads);
}

TEST_CASE("BLAS returns early where the reference does") {
  double c = -0.0;
  cblas_dgemm(row_major, no_transpose, no_transpose, 1, 1, 1, 0, nullptr, 1, nullptr, 1, 1, &c, 1);
  cblas_dgemm(row_major, no_transpose, no_transpose, 0, 1, 1, 1, nullptr, 1, nullptr, 1, 0, nullptr,
              1);
  CHECK(std::signbit(c));
  c = 2;
  cblas_dgemm(row_major, no_transpose, no_transpose, 1, 1, 1, 0, nullptr, 1, nullptr, 1, 3, &c, 1);
  CHECK(c == 6);
}

TEST_CASE("BLAS reports the first bad argument to xerbla, and writes nothing") {
  const float in[9] = {}, one = 1, zero = 0;
  std::vector<float> c(9, -1);
  const auto fortran = [&](const char* flags, int m, int n, int k, int lda, int ldb, int ldc) {
    sgemm_(flags, flags + 1, &m, &n, &k, &one, in, &lda, in, &ldb, &zero, c.data(), &ldc);
    return last_complaint;
  };
  CHECK(fortran("XX", -1, 1, 1, 1, 1, 1) == "SGEMM 1");
  CHECK(fortran("N/", 1, 1, 1, 1, 1, 1) == "SGEMM 2");
  CHECK(fortran("NN", -1, -1, 1, 1, 1, 1) == "SGEMM 3");
  CHECK(fortran("NN", 1, -1, 1, 1, 1, 1) == "SGEMM 4");
  CHECK(fortran("NN", 1, 1, -1, 1, 1, 1) == "SGEMM 5");
  CHECK(fortran("TN", 1, 1, 2, 1, 2, 1) == "SGEMM 8");
  CHECK(fortran("NT", 1, 2, 1, 1, 1, 1) == "SGEMM 10");
  CHECK(fortran("NN", 0, 0, 0, 1, 1, 0) == "SGEMM 13");
  const auto cblas = [&](int layout, int transb, int lda, int ldc) {
    cblas_sgemm(layout, no_transpose, transb, 1, 3, 2, 1, in, lda, in, 3, 0, c.data(), ldc);
    return last_complaint;
  };
  CHECK(cblas(0, no_transpose, 2, 3) == "cblas_sgemm 1");
  CHECK(cblas(row_major, 'N', 2, 3) == "cblas_sgemm 3");
  CHECK(cblas(row_major, no_transpose, 1, 3) == "cblas_sgemm 9");
  CHECK(cblas(row_major, no_transpose, 2, 2) == "cblas_sgemm 14");
  cblas_sgemm(row_major, no_transpose, no_transpose, 1, 1, 1, 1, nullptr, 1, in, 1, 0, c.data(), 1);
  CHECK(last_complaint == "cblas_sgemm 8");
  CHECK(c == std::vector<float>(9, -1));
}
