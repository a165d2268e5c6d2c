// The symbols of libspanwise_blas, a BLAS with 32-bit integers, and the checks of their arguments.
#include <algorithm>
#include <optional>
#include <type_traits>

#include <spanwise/detail/contract/ieee_mode.hpp>
#include "src/interfaces/blas/messages.hpp"
#include "src/interfaces/blas/product.hpp"

// The error handlers of the program, or of the BLAS behind us. Null if there is neither.
extern "C" {
__attribute__((weak, visibility("default"))) void xerbla_(const char* routine, const int* position,
                                                          std::size_t routine_length);
__attribute__((weak, visibility("default"))) void cblas_xerbla(int position, const char* routine,
                                                               const char* format, ...);
// While this is set, the reference's cblas_xerbla renumbers positions. Ours need no renumbering.
extern __attribute__((weak, visibility("default"))) int RowMajorStrg;
}

namespace spanwise::detail::blas {
namespace {

enum cblas_constant { row_major = 101, column_major, no_transpose = 111, transpose, adjoint };

/// Whether the flag asks for a transpose; nothing if it is not a valid one.
std::optional<bool> transposes(char flag) {
  if (flag == 'N' || flag == 'n') return false;
  if (flag == 'T' || flag == 't' || flag == 'C' || flag == 'c') return true;
  return std::nullopt;
}

std::optional<bool> transposes(int flag) {
  if (flag == no_transpose) return false;
  if (flag == transpose || flag == adjoint) return true;
  return std::nullopt;
}

struct bad_argument {
  int position;  ///< In the Fortran routine's list, from 1. CBLAS's layout comes before them all.
  const char* name;
  int value;
};

template <class Data>
strided_matrix<Data> matrix_at(Data* data, bool by_rows, int leading) {
  return {data, by_rows ? leading : 1, by_rows ? 1 : leading, 0};
}

/// Returns the first bad argument, having computed nothing, if there is one.
template <class Real, class Flag>
std::optional<bad_argument> gemm(const char* routine, bool by_rows, Flag transa, Flag transb, int m,
                                 int n, int k, Real alpha, const Real* a, int lda, const Real* b,
                                 int ldb, Real beta, Real* c, int ldc) {
  if (!transposes(transa).has_value()) return bad_argument{1, "transa", transa};
  if (!transposes(transb).has_value()) return bad_argument{2, "transb", transb};
  if (m < 0) return bad_argument{3, "m", m};
  if (n < 0) return bad_argument{4, "n", n};
  if (k < 0) return bad_argument{5, "k", k};
  const bool a_by_rows = transposes(transa) != by_rows;
  const bool b_by_rows = transposes(transb) != by_rows;
  if (lda < std::max(1, a_by_rows ? k : m)) return bad_argument{8, "lda", lda};
  if (ldb < std::max(1, b_by_rows ? n : k)) return bad_argument{10, "ldb", ldb};
  if (ldc < std::max(1, by_rows ? n : m)) return bad_argument{13, "ldc", ldc};

  const ieee_mode mode;  // A subnormal alpha or beta must not count as zero.
  if (m == 0 || n == 0 || ((alpha == 0 || k == 0) && beta == 1)) return std::nullopt;
  if (alpha == 0) k = 0;
  if (k > 0 && a == nullptr) return bad_argument{7, "a", 0};
  if (k > 0 && b == nullptr) return bad_argument{9, "b", 0};
  if (c == nullptr) return bad_argument{12, "c", 0};
  constexpr element_type type =
      std::is_same_v<Real, double> ? element_type::f64 : element_type::f32;
  multiply(routine, {.m = m,
                     .n = n,
                     .k = k,
                     .batches = 1,
                     .input = type,
                     .output = type,
                     .tensor_tier = false,
                     .alpha = alpha,
                     .beta = beta,
                     .a = matrix_at<const void>(a, a_by_rows, lda),
                     .b = matrix_at<const void>(b, b_by_rows, ldb),
                     .c = matrix_at<void>(c, by_rows, ldc),
                     .bias = nullptr});
  return std::nullopt;
}

[[noreturn]] void stop_without_handler(const char* routine, int position, const bad_argument& bad) {
  stop(routine, "argument " + std::to_string(position) + " (" + bad.name +
                    ") has the illegal value " + std::to_string(bad.value));
}

/// `routine` is padded to six characters, as the reference passes it.
template <class... Argument>
void fortran_gemm(const char (&routine)[7], Argument... arguments) {
  const std::optional<bad_argument> bad = gemm(routine, false, arguments...);
  if (!bad) return;
  if (xerbla_ == nullptr) stop_without_handler(routine, bad->position, *bad);
  xerbla_(routine, &bad->position, sizeof routine - 1);
}

template <class... Argument>
void cblas_gemm(const char* routine, int layout, Argument... arguments) {
  const std::optional<bad_argument> bad = layout == row_major || layout == column_major
                                              ? gemm(routine, layout == row_major, arguments...)
                                              : bad_argument{0, "layout", layout};
  if (!bad) return;
  if (cblas_xerbla == nullptr) stop_without_handler(routine, bad->position + 1, *bad);
  if (&RowMajorStrg != nullptr) RowMajorStrg = 0;
  cblas_xerbla(bad->position + 1, routine, "%s is %d\n", bad->name, bad->value);
}

}  // namespace
}  // namespace spanwise::detail::blas

#pragma GCC visibility push(default)
extern "C" {

void dgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k,
            const double* alpha, const double* a, const int* lda, const double* b, const int* ldb,
            const double* beta, double* c, const int* ldc) {
  spanwise::detail::blas::fortran_gemm("DGEMM ", *transa, *transb, *m, *n, *k, *alpha, a, *lda, b,
                                       *ldb, *beta, c, *ldc);
}

void cblas_dgemm(int layout, int transa, int transb, int m, int n, int k, double alpha,
                 const double* a, int lda, const double* b, int ldb, double beta, double* c,
                 int ldc) {
  spanwise::detail::blas::cblas_gemm(__func__, layout, transa, transb, m, n, k, alpha, a, lda, b,
                                     ldb, beta, c, ldc);
}

void sgemm_(const char* transa, const char* transb, const int* m, const int* n, const int* k,
            const float* alpha, const float* a, const int* lda, const float* b, const int* ldb,
            const float* beta, float* c, const int* ldc) {
  spanwise::detail::blas::fortran_gemm("SGEMM ", *transa, *transb, *m, *n, *k, *alpha, a, *lda, b,
                                       *ldb, *beta, c, *ldc);
}

void cblas_sgemm(int layout, int transa, int transb, int m, int n, int k, float alpha,
                 const float* a, int lda, const float* b, int ldb, float beta, float* c, int ldc) {
  spanwise::detail::blas::cblas_gemm(__func__, layout, transa, transb, m, n, k, alpha, a, lda, b,
                                     ldb, beta, c, ldc);
}

}  // extern "C"
#pragma GCC visibility pop
