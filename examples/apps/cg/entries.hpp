// A whole matrix as its file gives it, on the way to a rank's rows.
#pragma once

#include <map>
#include <utility>

#include "examples/apps/cg/matrix.hpp"

struct entry {
  double value;
  sw::index_t line;  ///< The first that gave it, or 0.
};

/// A row and a column, from 0.
using place = std::pair<sw::index_t, sw::index_t>;
using entry_map = std::map<place, entry>;

/// What is wrong with a line. Line 0 is the whole file.
struct bad_line {
  sw::index_t line;
  std::string message;
};

inline std::string name_of(place at) {
  return "(" + std::to_string(at.first + 1) + ", " + std::to_string(at.second + 1) + ")";
}

/// Throws a `bad_line` if the matrix cannot be symmetric and definite. One whose dot products would
/// underflow or overflow is multiplied by a power of two, which is exact and leaves x as it is.
matrix_rows rows_for_solver(const entry_map& entries, sw::index_t size, bool is_known_symmetric,
                            sw::range own);
