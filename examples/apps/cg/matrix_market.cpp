// Reads Matrix Market files, in the forms that people save them in.
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "examples/apps/cg/entries.hpp"
#include "examples/apps/command_line.hpp"

namespace {

using sw::index_t;

/// Each row of a pattern is a vertex. Without a limit, three lines could ask for all of memory.
constexpr index_t most_unnamed_vertices = 1'000'000;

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

  double value(bool is_integer) const {
    std::string text = words.back();
    // Fortran writes an exponent with D or Q, and one of three digits with no letter at all.
    std::ranges::replace_if(text, [](char c) { return c == 'd' || c == 'q'; }, 'e');
    const std::size_t sign = text.find_last_of("+-");
    if (sign + 4 == text.size() && sign != text.npos && text.find('.') < sign &&
        text[sign - 1] != 'e')
      text.insert(sign, "e");
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    if (*end != '\0' || !std::isfinite(number) || text.find('x') != text.npos)
      refuse("the value '" + words.back() + "' is not a decimal number in the range of a double");
    if (is_integer && number != std::trunc(number))
      refuse("the value '" + words.back() + "' is not an integer, as the banner says it is");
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

/// An edge of a graph's Laplacian. A repeated one and a loop add nothing.
void add_edge(entry_map& entries, index_t from, index_t to) {
  if (from == to || !entries.insert({{from, to}, {-1, 0}}).second) return;
  entries[{to, from}].value = -1;
  for (const index_t end : {from, to}) entries[{end, end}].value += 1;
}

void add_value(entry_map& entries, const line_reader& in, const banner& form, index_t row,
               index_t column) {
  double& sum = entries.insert({{row, column}, {0, in.line}}).first->second.value;
  sum += in.value(form.is_integer);
  if (!std::isfinite(sum))
    in.refuse("the sum of the entries at " + name_of({row, column}) + " overflows");
  if (!form.is_symmetric || row == column) return;
  // A mirror image has no line of its own.
  entry& image = entries[{column, row}];
  if (image.line != 0)
    in.refuse("line " + std::to_string(image.line) + " has " + name_of({column, row}) +
              " already; give one triangle, or say 'general' in the banner");
  image.value = sum;
}

/// Also sets `size`. Nothing is allocated on the word of the size line.
entry_map read_entries(line_reader& in, const banner& form, index_t& size) {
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
  if (form.is_pattern && (size - most_unnamed_vertices) / 2 > count)
    in.refuse("over a million of the " + in.words[0] + " rows can have no entry; correct the size");
  const std::string promise =
      std::to_string(count) + " entries that line " + std::to_string(in.line) + " announces";

  entry_map entries;
  for (index_t done = 0, row = 0, column = 0; done < count; ++done) {
    if (!in.next()) in.refuse("the file ends after " + std::to_string(done) + " of the " + promise);
    if (form.is_dense) {
      in.require_words(1, "one value");
    } else {
      in.require_words(form.is_pattern ? 2 : 3,
                       form.is_pattern ? "a row and a column" : "a row, a column and a value");
      row = in.index(0, "the row", 1, size) - 1;
      column = in.index(1, "the column", 1, size) - 1;
    }
    form.is_pattern ? add_edge(entries, row, column) : add_value(entries, in, form, row, column);
    if (form.is_dense && ++row == size) row = form.is_symmetric ? ++column : (++column, 0);
  }
  if (in.next()) in.refuse("this is more than the " + promise);
  for (index_t row = 0; form.is_pattern && row < size; ++row) entries[{row, row}].value += 1;
  return entries;
}

}  // namespace

matrix_rows matrix_market_rows(const std::string& path, int rank, int ranks) try {
  std::ifstream file(path, std::ios::binary);
  if (!file || (file.peek(), file.bad())) throw bad_line{0, std::strerror(errno)};
  line_reader in(file);
  const banner form = read_banner(in);
  index_t size = 0;
  const entry_map entries = read_entries(in, form, size);
  return rows_for_solver(entries, size, form.is_symmetric || form.is_pattern,
                         row_partition{size, ranks}.rows_of(rank));
} catch (const bad_line& bad) {
  throw std::runtime_error(path + (bad.line > 0 ? ", line " + std::to_string(bad.line) : "") +
                           ": " + bad.message);
}
