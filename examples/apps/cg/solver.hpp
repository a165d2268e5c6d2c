// Conjugate gradients over MPI_COMM_WORLD, with the same bits however the work is spread.
#pragma once

#include <cstdint>

#include <spanwise/queue.hpp>

#include "examples/apps/cg/matrix.hpp"

/// Iteration stops when its own residual is this much smaller than the right-hand side.
inline constexpr double tolerance = 1e-10;
/// Rows of a large scale can hide the others in that residual. If the residual with each row
/// divided by its diagonal is still above this, iteration goes on until it too is within
/// `tolerance`.
inline constexpr double balanced_tolerance = 1e-6;
inline constexpr sw::index_t most_iterations = 100'000;

/// The same on every rank.
struct outcome {
  sw::index_t iterations = 0;
  double residual = 0;           ///< |b - A x| / |b|, computed afresh.
  double balanced_residual = 0;  ///< The same, with each row divided by its diagonal.
  double error = 0;              ///< |x - known| / |known|.
  std::uint64_t digest = 0;      ///< Of the bits of x.
  bool broke_down = false;       ///< The matrix is not definite, or its products overflow.
};

/// Solves A x = b, where b is A times a known vector, with the diagonal as preconditioner.
outcome solve(const sw::queue& q, const matrix_rows& rows);
