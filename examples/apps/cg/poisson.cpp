#include "examples/apps/cg/matrix.hpp"

matrix_rows poisson_rows(sw::index_t side, int rank, int ranks) {
  matrix_rows matrix;
  matrix.size = side * side * side;
  const auto add = [&](sw::index_t column, double value) {
    matrix.columns.push_back(column);
    matrix.values.push_back(value);
  };
  const sw::range own = row_partition{matrix.size, ranks}.rows_of(rank);
  // A cube that is far too large then fails here, and not after it has filled the memory.
  matrix.columns.reserve(7 * (own.end - own.begin));
  matrix.values.reserve(matrix.columns.capacity());
  for (sw::index_t row = own.begin; row < own.end; ++row) {
    for (const sw::index_t stride : {side * side, side, sw::index_t{1}})
      if (row / stride % side > 0) add(row - stride, -1);
    add(row, 6);
    for (const sw::index_t stride : {sw::index_t{1}, side, side * side})
      if (row / stride % side < side - 1) add(row + stride, -1);
    matrix.offsets.push_back(std::ssize(matrix.columns));
  }
  return matrix;
}
