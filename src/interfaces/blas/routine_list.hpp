// Every routine's name and parameters. symbols.cpp makes the Fortran and CBLAS functions from it.
//
// A list of parameters applies P to the routine's type, and to each parameter's kind and name.
#pragma once

// clang-format off
#define X_(P, T) P(T, array, x), P(T, size, incx)
#define Y_(P, T) P(T, array, y), P(T, size, incy)
#define A_(P, T) P(T, array, a), P(T, size, lda)
#define B_(P, T) P(T, array, b), P(T, size, ldb)
#define C_(P, T) P(T, array, c), P(T, size, ldc)
#define N_(P, T) P(T, size, n)
#define K_(P, T) P(T, size, k)
#define MN_(P, T) P(T, size, m), P(T, size, n)
#define UPLO_(P, T) P(T, option, uplo)
#define ALPHA_(P, T) P(T, scalar, alpha)
#define BETA_(P, T) P(T, scalar, beta)
#define TRIANGLE_(P, T) UPLO_(P, T), P(T, option, trans), P(T, option, diag), N_(P, T)
#define PRODUCT_(P, T) ALPHA_(P, T), A_(P, T), B_(P, T), BETA_(P, T), C_(P, T)

#define ONE_NUMBER(P, T) P(T, scalar, z)
#define ONE_VECTOR(P, T) N_(P, T), X_(P, T)
#define TWO_VECTORS(P, T) N_(P, T), X_(P, T), Y_(P, T)
#define AXPY(P, T) N_(P, T), ALPHA_(P, T), X_(P, T), Y_(P, T)
#define SCAL(P, T) N_(P, T), ALPHA_(P, T), X_(P, T)
#define REAL_SCAL(P, T) N_(P, T), P(T, real, alpha), X_(P, T)
#define ROT(P, T) TWO_VECTORS(P, T), P(T, real, c), P(T, real, s)
#define ROTM(P, T) TWO_VECTORS(P, T), P(T, array, param)
#define ROTG(P, T) P(T, array, a), P(T, array, b), P(part_t<T>, array, c), P(T, array, s)
#define ROTMG(P, T) P(T, array, d1), P(T, array, d2), P(T, array, x1), P(T, scalar, y1), P(T, array, param)

#define GEMV(P, T) P(T, option, trans), MN_(P, T), ALPHA_(P, T), A_(P, T), X_(P, T), BETA_(P, T), Y_(P, T)
#define GBMV(P, T) P(T, option, trans), MN_(P, T), P(T, size, kl), P(T, size, ku), ALPHA_(P, T), A_(P, T), X_(P, T), BETA_(P, T), Y_(P, T)
#define SYMV(P, T) UPLO_(P, T), N_(P, T), ALPHA_(P, T), A_(P, T), X_(P, T), BETA_(P, T), Y_(P, T)
#define SBMV(P, T) UPLO_(P, T), N_(P, T), K_(P, T), ALPHA_(P, T), A_(P, T), X_(P, T), BETA_(P, T), Y_(P, T)
#define SPMV(P, T) UPLO_(P, T), N_(P, T), ALPHA_(P, T), P(T, array, a), X_(P, T), BETA_(P, T), Y_(P, T)
#define TRMV(P, T) TRIANGLE_(P, T), A_(P, T), X_(P, T)
#define TBMV(P, T) TRIANGLE_(P, T), K_(P, T), A_(P, T), X_(P, T)
#define TPMV(P, T) TRIANGLE_(P, T), P(T, array, a), X_(P, T)
#define GER(P, T) MN_(P, T), ALPHA_(P, T), X_(P, T), Y_(P, T), A_(P, T)
#define SYR(P, T) UPLO_(P, T), N_(P, T), P(T, real, alpha), X_(P, T), A_(P, T)
#define SPR(P, T) UPLO_(P, T), N_(P, T), P(T, real, alpha), X_(P, T), P(T, array, a)
#define SYR2(P, T) UPLO_(P, T), N_(P, T), ALPHA_(P, T), X_(P, T), Y_(P, T), A_(P, T)
#define SPR2(P, T) UPLO_(P, T), N_(P, T), ALPHA_(P, T), X_(P, T), Y_(P, T), P(T, array, a)

#define GEMM(P, T) P(T, option, transa), P(T, option, transb), MN_(P, T), K_(P, T), PRODUCT_(P, T)
#define GEMMT(P, T) UPLO_(P, T), P(T, option, transa), P(T, option, transb), N_(P, T), K_(P, T), PRODUCT_(P, T)
#define SYMM(P, T) P(T, option, side), UPLO_(P, T), MN_(P, T), PRODUCT_(P, T)
#define SYRK(P, T) UPLO_(P, T), P(T, option, trans), N_(P, T), K_(P, T), ALPHA_(P, T), A_(P, T), BETA_(P, T), C_(P, T)
#define HERK(P, T) UPLO_(P, T), P(T, option, trans), N_(P, T), K_(P, T), P(T, real, alpha), A_(P, T), P(T, real, beta), C_(P, T)
#define SYR2K(P, T) UPLO_(P, T), P(T, option, trans), N_(P, T), K_(P, T), PRODUCT_(P, T)
#define HER2K(P, T) UPLO_(P, T), P(T, option, trans), N_(P, T), K_(P, T), ALPHA_(P, T), A_(P, T), B_(P, T), P(T, real, beta), C_(P, T)
#define TRMM(P, T) P(T, option, side), UPLO_(P, T), P(T, option, transa), P(T, option, diag), MN_(P, T), ALPHA_(P, T), A_(P, T), B_(P, T)

// `p` is the type's letter. `h` is s for a real type and h for a complex one, and so is `he` sy or he.
#define ROUTINES_OF_EVERY_TYPE(p, T, h, he)                                                         \
  VECTOR_ROUTINE(p##axpy, T, AXPY, element_routines<T>::axpy)                                       \
  VECTOR_ROUTINE(p##scal, T, SCAL, element_routines<T>::scal)                                       \
  VECTOR_ROUTINE(p##copy, T, TWO_VECTORS, element_routines<T>::copy)                                \
  VECTOR_ROUTINE(p##swap, T, TWO_VECTORS, element_routines<T>::swap)                                \
  VECTOR_ROUTINE(p##rotg, T, ROTG, rotg<T>)                                                         \
  INDEX_ROUTINE(i##p##amax, T, ONE_VECTOR, reductions<T>::iamax)                                    \
  MATRIX_ROUTINE(p##gemv, T, GEMV, level2<T>::general_product, .form = storage::full)               \
  MATRIX_ROUTINE(p##gbmv, T, GBMV, level2<T>::general_product, .form = storage::band)               \
  MATRIX_ROUTINE(p##he##mv, T, SYMV, level2<T>::symmetric_product, .form = storage::full)           \
  MATRIX_ROUTINE(p##h##bmv, T, SBMV, level2<T>::symmetric_product, .form = storage::band)           \
  MATRIX_ROUTINE(p##h##pmv, T, SPMV, level2<T>::symmetric_product, .form = storage::packed)         \
  MATRIX_ROUTINE(p##trmv, T, TRMV, level2<T>::triangular, .form = storage::full)                    \
  MATRIX_ROUTINE(p##tbmv, T, TBMV, level2<T>::triangular, .form = storage::band)                    \
  MATRIX_ROUTINE(p##tpmv, T, TPMV, level2<T>::triangular, .form = storage::packed)                  \
  MATRIX_ROUTINE(p##trsv, T, TRMV, level2<T>::triangular, .form = storage::full, .solves = true)    \
  MATRIX_ROUTINE(p##tbsv, T, TBMV, level2<T>::triangular, .form = storage::band, .solves = true)    \
  MATRIX_ROUTINE(p##tpsv, T, TPMV, level2<T>::triangular, .form = storage::packed, .solves = true)  \
  MATRIX_ROUTINE(p##he##r, T, SYR, level2<T>::symmetric_update, .form = storage::full)              \
  MATRIX_ROUTINE(p##h##pr, T, SPR, level2<T>::symmetric_update, .form = storage::packed)            \
  MATRIX_ROUTINE(p##he##r2, T, SYR2, level2<T>::symmetric_update, .has_two_terms = true)            \
  MATRIX_ROUTINE(p##h##pr2, T, SPR2, level2<T>::symmetric_update, .form = storage::packed, .has_two_terms = true) \
  MATRIX_ROUTINE(p##gemm, T, GEMM, level3<T>::general_product, .writes_triangle = false)            \
  MATRIX_ROUTINE(p##gemmt, T, GEMMT, level3<T>::general_product, .writes_triangle = true)           \
  MATRIX_ROUTINE(p##gemmtr, T, GEMMT, level3<T>::general_product, .writes_triangle = true)          \
  MATRIX_ROUTINE(p##symm, T, SYMM, level3<T>::symmetric_product, .conjugates = false)               \
  MATRIX_ROUTINE(p##syrk, T, SYRK, level3<T>::symmetric_update, .has_two_terms = false)             \
  MATRIX_ROUTINE(p##syr2k, T, SYR2K, level3<T>::symmetric_update, .has_two_terms = true)            \
  MATRIX_ROUTINE(p##trmm, T, TRMM, level3<T>::triangular, .solves = false)                          \
  MATRIX_ROUTINE(p##trsm, T, TRMM, level3<T>::triangular, .solves = true)

#define REAL_ROUTINES(p, T)                                                                         \
  ROUTINES_OF_EVERY_TYPE(p, T, s, sy)                                                               \
  VECTOR_ROUTINE(p##dot, T, TWO_VECTORS, reductions<T>::dotu)                                       \
  VECTOR_ROUTINE(p##nrm2, T, ONE_VECTOR, reductions<T>::nrm2)                                       \
  VECTOR_ROUTINE(p##asum, T, ONE_VECTOR, reductions<T>::asum)                                       \
  VECTOR_ROUTINE(p##rot, T, ROT, element_routines<T>::rot)                                          \
  VECTOR_ROUTINE(p##rotm, T, ROTM, element_routines<T>::rotm)                                       \
  VECTOR_ROUTINE(p##rotmg, T, ROTMG, rotmg<T>)                                                      \
  MATRIX_ROUTINE(p##ger, T, GER, level2<T>::general_update, .conjugates = false)

// `r` is the letter of the parts' type.
#define COMPLEX_ROUTINES(p, T, r)                                                                   \
  ROUTINES_OF_EVERY_TYPE(p, T, h, he)                                                               \
  COMPLEX_RESULT_ROUTINE(p##dotu, T, TWO_VECTORS, reductions<T>::dotu)                              \
  COMPLEX_RESULT_ROUTINE(p##dotc, T, TWO_VECTORS, reductions<T>::dotc)                              \
  VECTOR_ROUTINE(r##p##nrm2, T, ONE_VECTOR, reductions<T>::nrm2)                                    \
  VECTOR_ROUTINE(r##p##asum, T, ONE_VECTOR, reductions<T>::asum)                                    \
  VECTOR_ROUTINE(p##r##scal, T, REAL_SCAL, element_routines<T>::scal)                               \
  VECTOR_ROUTINE(p##r##rot, T, ROT, element_routines<T>::rot)                                       \
  VECTOR_ROUTINE(r##cabs1, T, ONE_NUMBER, cabs1<T>)                                                 \
  MATRIX_ROUTINE(p##geru, T, GER, level2<T>::general_update, .conjugates = false)                   \
  MATRIX_ROUTINE(p##gerc, T, GER, level2<T>::general_update, .conjugates = true)                    \
  MATRIX_ROUTINE(p##hemm, T, SYMM, level3<T>::symmetric_product, .conjugates = true)                \
  MATRIX_ROUTINE(p##herk, T, HERK, level3<T>::symmetric_update, .conjugates = true)                 \
  MATRIX_ROUTINE(p##her2k, T, HER2K, level3<T>::symmetric_update, .conjugates = true, .has_two_terms = true)

#define EVERY_ROUTINE                                                                               \
  REAL_ROUTINES(s, float)                                                                           \
  REAL_ROUTINES(d, double)                                                                          \
  COMPLEX_ROUTINES(c, complex_number<float>, s)                                                     \
  COMPLEX_ROUTINES(z, complex_number<double>, d)                                                    \
  VECTOR_ROUTINE(dsdot, float, TWO_VECTORS, dsdot)                                                  \
  VECTOR_ROUTINE(sdsdot, float, AXPY, sdsdot)
// clang-format on
