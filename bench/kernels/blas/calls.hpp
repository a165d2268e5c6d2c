// The calls that the group Blas times. Matrices are square and column-major, and a triangle is the
// lower one.
#pragma once

#include <string>
#include <vector>

#include "bench/suite/index.hpp"

namespace bench::blas {

// clang-format off
enum class routine {
  dot, nrm2, asum, axpy, scal,
  gemv, gbmv, symv, spmv, trmv, trsv, ger, syr2,
  gemm, symm, hemm, syrk, herk, syr2k, her2k, trmm, trsm
};
inline constexpr const char* routine_names[] = {
  "DOT", "NRM2", "ASUM", "AXPY", "SCAL",
  "GEMV", "GBMV", "SYMV", "SPMV", "TRMV", "TRSV", "GER", "SYR2",
  "GEMM", "SYMM", "HEMM", "SYRK", "HERK", "SYR2K", "HER2K", "TRMM", "TRSM"
};
// clang-format on

/// The diagonals on either side of gbmv's main one.
inline constexpr int band_reach = 32;

/// One kernel of the group. Of a complex type, dot and ger conjugate, and level 2's symmetric
/// routines are the Hermitian ones.
struct call {
  routine kind;
  char letter;  ///< s, d, c or z.

  bool is_single() const { return letter == 's' || letter == 'c'; }
  bool is_complex() const { return letter == 'c' || letter == 'z'; }
  int level() const { return kind < routine::gemv ? 1 : kind < routine::gemm ? 2 : 3; }

  /// Whether queues have the routine too. The group Gemm times their GEMM.
  bool runs_on_queues() const {
    using enum routine;
    for (const routine own : {dot, nrm2, axpy, gemv, ger, syrk, herk, trmm, trsm})
      if (kind == own) return true;
    return false;
  }

  std::string name() const {
    return std::string("Blas_") + routine_names[static_cast<int>(kind)] +
           (is_complex() ? "_C" : "_F") + (is_single() ? "32" : "64");
  }
};

inline std::vector<call> all_calls() {
  std::vector<call> calls;
  for (int number = 0; number < std::ssize(routine_names); ++number) {
    const auto kind = static_cast<routine>(number);
    const bool is_hermitian =
        kind == routine::hemm || kind == routine::herk || kind == routine::her2k;
    for (const char letter : {'d', 's', 'z', 'c'})
      if (const call own{kind, letter}; own.is_complex() || !is_hermitian) calls.push_back(own);
  }
  return calls;
}

/// A rep may be repeated a million times, so these keep the values in range.
inline constexpr double alpha_parts[] = {0.5, 0.25}, sign_change[] = {-1, 0}, turn[] = {0, 1};

}  // namespace bench::blas
