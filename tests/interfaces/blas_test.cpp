#include <cmath>
#include <future>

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
}

namespace {

using namespace spanwise::test;

enum { row_major = 101, column_major, no_transpose = 111, transpose };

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

TEST_CASE("BLAS updates one block of a matrix from two others, as LAPACK does") {
  double lu[9] = {9, 1, 2, 3, 10, 20, 4, 30, 40};
  cblas_dgemm(column_major, no_transpose, no_transpose, 2, 2, 1, -1, lu + 1, 3, lu + 3, 3, 1,
              lu + 4, 3);
  CHECK(std::vector(lu, lu + 9) == std::vector<double>{9, 1, 2, 3, 7, 14, 4, 26, 32});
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
  CHECK(c == std::vector<float>(9, -1));
}
