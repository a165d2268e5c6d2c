// Reads Matrix Market files, in the forms that people save them in.
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "examples/apps/cg/matrix.hpp"
#include "examples/apps/command_line.hpp"

namespace {

using sw::index_t;

struct entry {
  index_t row, column;
  double value;
  index_t line;
};

/// What is wrong with a line. Line 0 is the whole file.
struct bad_line {
  index_t line;
  std::string message;
};

std::string place_of(const entry& at) {
  return "(" + std::to_string(at.row + 1) + ", " + std::to_string(at.column + 1) + ")";
}

/// Hands out the words of each line that has any, in lower case and without comments.
class line_reader {
 public:
  explicit line_reader(std::istream& file) : file_(*file.rdbuf()) {}

  /// Returns false at the end. The banner starts like a comment, so it must be asked for.
  bool next(bool wants_banner = false) {
    for (words.clear(); words.empty() && file_.sgetc() != EOF;) {
      read_line();
      if (line == 1 && text_.starts_with("\xef\xbb\xbf")) text_.erase(0, 3);
      const std::size_t banner = wants_banner ? text_.find("%matrixmarket") : text_.npos;
      if (banner != text_.npos && text_.find_first_not_of(" \t%") == banner + 1)
        text_.erase(0, banner + 1);
      text_.resize(std::min(text_.find('%'), text_.size()));
      for (std::size_t at = 0; (at = text_.find_first_not_of(" \t", at)) != text_.npos;)
        at += words.emplace_back(text_, at, text_.find_first_of(" \t", at) - at).size();
    }
    return !words.empty();
  }

  [[noreturn]] void refuse(const std::string& message) const { throw bad_line{line, message}; }

  void require_words(std::size_t count, const std::string& meaning) const {
    if (words.size() != count)
      refuse("expected " + meaning + ", but the line has " + std::to_string(words.size()) +
             (words.size() == 1 ? " word" : " words"));
  }

  index_t index(std::size_t word, const char* name, index_t lowest, index_t highest) const try {
    return whole_number(name, words[word], lowest, highest);
  } catch (const std::runtime_error& failure) {
    refuse(failure.what());
  }

  double value(std::size_t word, bool is_integer) const {
    std::string text = words[word];
    std::ranges::replace(text, 'd', 'e');  // Fortran's exponent.
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !std::isfinite(number) || text.find('x') != text.npos)
      refuse("the value '" + words[word] + "' is not a finite decimal number");
    if (is_integer && number != std::trunc(number))
      refuse("the value '" + words[word] + "' is not an integer, as the banner says it is");
    return number;
  }

  std::vector<std::string> words;
  index_t line = 0;

 private:
  void read_line() {
    ++line;
    text_.clear();
    for (int c = file_.sbumpc(); c != EOF && c != '\n'; c = file_.sbumpc()) {
      if (c == '\r') {
        if (file_.sgetc() == '\n') file_.sbumpc();
        break;
      }
      if (c == '\0') refuse("this is not plain text; unpack the file, or save it as UTF-8");
      text_ += static_cast<char>(c < ' ' ? ' ' : std::tolower(c));
    }
  }

  std::streambuf& file_;
  std::string text_;
};

struct banner {
  bool is_dense, is_pattern, is_integer, is_symmetric;
};

banner read_banner(line_reader& in) {
  if (!in.next(true) || in.words[0] != "matrixmarket")
    throw bad_line{std::max<index_t>(in.line, 1), "expected the banner %%MatrixMarket"};
  in.require_words(5, "%%MatrixMarket and an object, a format, a field and a symmetry");
  const auto is_first_of = [&](std::size_t word, const std::vector<std::string>& allowed) {
    if (std::ranges::count(allowed, in.words[word]) > 0) return in.words[word] == allowed[0];
    std::string list;
    for (const std::string& choice : allowed) list += (list.empty() ? "" : " or ") + choice;
    in.refuse("the banner says '" + in.words[word] + "' where this solver takes " + list);
  };
  is_first_of(1, {"matrix"});
  const banner form{is_first_of(2, {"array", "coordinate"}),
                    is_first_of(3, {"pattern", "real", "double", "integer"}),
                    in.words[3] == "integer",
                    !is_first_of(4, {"general", "symmetric", "hermitian"})};
  if (form.is_dense && form.is_pattern) in.refuse("an array cannot be a pattern");
  return form;
}

/// Returns the entries as the file has them, and sets `size`.
std::vector<entry> read_entries(line_reader& in, const banner& form, index_t& size) {
  if (!in.next()) in.refuse("the file ends before the line with the matrix's size");
  in.require_words(form.is_dense ? 2 : 3, form.is_dense
                                              ? "the numbers of rows and columns"
                                              : "the numbers of rows, columns and entries");
  size = in.index(0, "the number of rows", 1, INT32_MAX);
  if (in.index(1, "the number of columns", 1, INT32_MAX) != size)
    in.refuse("the matrix is " + in.words[0] + " x " + in.words[1] + "; it must be square");
  const index_t count = !form.is_dense      ? in.index(2, "the number of entries", 0, INT64_MAX)
                        : form.is_symmetric ? size * (size + 1) / 2
                                            : size * size;
  const std::string promise =
      std::to_string(count) + " entries that line " + std::to_string(in.line) + " announces";

  std::vector<entry> entries;
  for (index_t row = 0, column = 0; in.next();) {
    if (std::ssize(entries) == count) in.refuse("this is more than the " + promise);
    if (form.is_dense) {
      in.require_words(1, "one value");
      entries.push_back({row, column, in.value(0, form.is_integer), in.line});
      if (++row == size) row = form.is_symmetric ? ++column : (++column, 0);
    } else {
      in.require_words(form.is_pattern ? 2 : 3,
                       form.is_pattern ? "a row and a column" : "a row, a column and a value");
      entries.push_back({in.index(0, "the row", 1, size) - 1,
                         in.index(1, "the column", 1, size) - 1,
                         form.is_pattern ? 1 : in.value(2, form.is_integer), in.line});
    }
  }
  if (std::ssize(entries) < count)
    in.refuse("the file ends after " + std::to_string(entries.size()) + " of the " + promise);
  return entries;
}

std::pair<index_t, index_t> position(const entry& at) { return {at.row, at.column}; }

/// Sorts by row and column. Entries at one place are added, in the file's order.
void merge_repeats(std::vector<entry>& entries) {
  std::ranges::sort(entries, {}, [](const entry& at) { return std::pair(position(at), at.line); });
  std::size_t kept = 0;
  for (const entry& next : entries) {
    if (kept > 0 && position(entries[kept - 1]) == position(next)) {
      entries[kept - 1].value += next.value;
    } else {
      entries[kept++] = next;
    }
  }
  entries.resize(kept);
}

const entry* find(const std::vector<entry>& sorted, index_t row, index_t column) {
  const auto found = std::ranges::lower_bound(sorted, std::pair(row, column), {}, position);
  return found != sorted.end() && position(*found) == std::pair(row, column) ? &*found : nullptr;
}

void add_mirror_images(std::vector<entry>& entries) {
  for (std::size_t i = 0, count = entries.size(); i < count; ++i)
    if (const entry at = entries[i]; at.row != at.column)
      entries.push_back({at.column, at.row, at.value, at.line});
  merge_repeats(entries);
}

void refuse_both_triangles(const std::vector<entry>& sorted) {
  for (const entry& at : sorted)
    if (const entry* other = find(sorted, at.column, at.row); other && other->line < at.line)
      throw bad_line{at.line, "line " + std::to_string(other->line) + " has " + place_of(*other) +
                                  " already; give one triangle, or say 'general' in the banner"};
}

void make_laplacian(std::vector<entry>& entries, index_t size) {
  std::erase_if(entries, [](const entry& at) { return at.row == at.column; });
  add_mirror_images(entries);
  for (std::size_t i = 0, count = entries.size(); i < count; ++i) {
    entries[i].value = -1;
    entries.push_back({entries[i].row, entries[i].row, 1, 0});
  }
  for (index_t row = 0; row < size; ++row) entries.push_back({row, row, 1, 0});
  merge_repeats(entries);
}

void refuse_unsuitable(const std::vector<entry>& sorted, index_t size) {
  std::vector<double> scales;
  for (index_t row = 0; row < size; ++row) {
    const entry* diagonal = find(sorted, row, row);
    if (diagonal == nullptr || diagonal->value == 0)
      throw bad_line{diagonal ? diagonal->line : 0,
                     place_of({row, row, 0, 0}) + " is zero, so the matrix is not definite"};
    if ((diagonal->value < 0) != (find(sorted, 0, 0)->value < 0))
      throw bad_line{diagonal->line, "the diagonal changes sign, so the matrix is not definite"};
    scales.push_back(std::sqrt(std::abs(diagonal->value)));
  }
  // An assembled matrix is often symmetric only up to rounding.
  for (const entry& at : sorted) {
    const entry* other = find(sorted, at.column, at.row);
    if (std::abs(at.value - (other ? other->value : 0)) >
        1e-10 * scales[at.row] * scales[at.column])
      throw bad_line{at.line, place_of(at) + " differs from " +
                                  place_of({at.column, at.row, 0, 0}) +
                                  ", but conjugate gradients needs a symmetric matrix"};
  }
}

}  // namespace

matrix_rows matrix_market_rows(const std::string& path, int rank, int ranks) try {
  std::ifstream file(path, std::ios::binary);
  if (!file || (file.peek(), file.bad())) throw bad_line{0, std::strerror(errno)};
  line_reader in(file);
  const banner form = read_banner(in);
  matrix_rows matrix;
  std::vector<entry> entries = read_entries(in, form, matrix.size);
  if (form.is_pattern) {
    make_laplacian(entries, matrix.size);
  } else {
    merge_repeats(entries);
    if (form.is_symmetric) refuse_both_triangles(entries), add_mirror_images(entries);
    refuse_unsuitable(entries, matrix.size);
  }

  const sw::range own = row_partition{matrix.size, ranks}.rows_of(rank);
  auto next = std::ranges::lower_bound(entries, own.begin, {}, &entry::row);
  for (index_t row = own.begin; row < own.end; ++row) {
    for (; next != entries.end() && next->row == row; ++next) {
      if (next->value == 0) continue;
      matrix.columns.push_back(next->column);
      matrix.values.push_back(next->value);
    }
    matrix.offsets.push_back(std::ssize(matrix.columns));
  }
  return matrix;
} catch (const bad_line& bad) {
  throw std::runtime_error(path + (bad.line > 0 ? ", line " + std::to_string(bad.line) : "") +
                           ": " + bad.message);
}
