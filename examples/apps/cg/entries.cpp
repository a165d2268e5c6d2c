#include "examples/apps/cg/entries.hpp"

#include <algorithm>
#include <cmath>

namespace {

entry entry_at(const entry_map& entries, place at) {
  const auto found = entries.find(at);
  return found != entries.end() ? found->second : entry{};
}

/// It grows row by row, so a size that the entries do not bear out costs no memory.
std::vector<double> diagonal_magnitudes(const entry_map& entries, sw::index_t size) {
  std::vector<double> magnitudes;
  for (sw::index_t row = 0; row < size; ++row) {
    const auto [value, line] = entry_at(entries, {row, row});
    if (value == 0)
      throw bad_line{line,
                     name_of({row, row}) + " is zero or underflows, so the matrix is not definite"};
    if ((value < 0) != (entries.begin()->second.value < 0))
      throw bad_line{line, "the diagonal changes sign, so the matrix is not definite"};
    magnitudes.push_back(std::abs(value));
  }
  return magnitudes;
}

/// An assembled matrix is often symmetric only up to rounding.
void require_symmetry(const entry_map& entries, const std::vector<double>& diagonal) {
  for (const auto& [at, given] : entries) {
    const auto [row, column] = at;
    if (std::abs(given.value - entry_at(entries, {column, row}).value) >
        1e-10 * std::sqrt(diagonal[row]) * std::sqrt(diagonal[column]))
      throw bad_line{given.line, name_of(at) + " differs from " + name_of({column, row}) +
                                     ", but conjugate gradients needs a symmetric matrix"};
  }
}

/// The solver sums the squares of the largest rows, and first powers of the smallest. These limits
/// on their exponents leave room for the number of rows and for the tolerance.
int scaling_exponent(const std::vector<double>& diagonal) {
  constexpr int most_when_squared = 460, least = -900;
  const int low = std::ilogb(std::ranges::min(diagonal)),
            high = std::ilogb(std::ranges::max(diagonal));
  if (std::abs(high) <= most_when_squared && low >= least) return 0;
  if (high - low > most_when_squared - least)
    throw bad_line{0, "the diagonal runs from 2^" + std::to_string(low) + " to 2^" +
                          std::to_string(high) +
                          ", so products would overflow; scale the rows and columns alike"};
  return std::min((high - low) / 2, most_when_squared) - high;
}

}  // namespace

matrix_rows rows_for_solver(const entry_map& entries, sw::index_t size, bool is_known_symmetric,
                            sw::range own) {
  const std::vector<double> diagonal = diagonal_magnitudes(entries, size);
  if (!is_known_symmetric) require_symmetry(entries, diagonal);
  const int exponent = scaling_exponent(diagonal);

  matrix_rows matrix;
  matrix.size = size;
  auto next = entries.lower_bound({own.begin, 0});
  for (sw::index_t row = own.begin; row < own.end; ++row) {
    for (; next != entries.end() && next->first.first == row; ++next) {
      if (next->second.value == 0) continue;
      matrix.columns.push_back(next->first.second);
      matrix.values.push_back(std::ldexp(next->second.value, exponent));
    }
    matrix.offsets.push_back(std::ssize(matrix.columns));
  }
  return matrix;
}
