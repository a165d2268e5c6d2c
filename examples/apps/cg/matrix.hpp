// The matrices that spanwise-cg solves with, and which rank holds which rows.
#pragma once

#include <string>
#include <vector>

#include <spanwise/point.hpp>

namespace sw = spanwise;

/// Deals rows to ranks in blocks.
struct row_partition {
  sw::index_t first_row(int rank) const { return size * rank / ranks; }
  sw::range rows_of(int rank) const { return {first_row(rank), first_row(rank + 1)}; }

  sw::index_t size;
  int ranks;
};

/// One rank's rows of a square matrix, in CSR form. Columns are global, and ascend in each row.
struct matrix_rows {
  sw::index_t size = 0;  ///< Of the whole matrix.
  std::vector<sw::index_t> offsets{0}, columns;
  std::vector<double> values;
};

/// The seven-point Laplacian on a cube with `side` unknowns along each edge.
matrix_rows poisson_rows(sw::index_t side, int rank, int ranks);

/// Throws, naming the line, if the file is malformed or its matrix cannot be symmetric and
/// definite. A pattern stands for its graph's Laplacian plus the identity, since ones would be
/// indefinite.
matrix_rows matrix_market_rows(const std::string& path, int rank, int ranks);
