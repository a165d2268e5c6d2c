#include "tests/interfaces/blas/case.hpp"

#include <dlfcn.h>
#include <doctest/doctest.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace spanwise::test::blas {

index stored::place(index i, index j) const {
  if (increment) return margin + (*increment < 0 ? i - (rows - 1) : i) * *increment;
  const index line = by_rows ? i : j, position = by_rows ? j : i, before = by_rows ? below : above;
  if (form == storage::full) return margin + line * leading + position;
  if (form == storage::band) return margin + line * leading + before + position - line;
  return margin + position + (before == 0 ? line * (2 * rows - line - 1) : line * (line + 1)) / 2;
}

number stored::load(index place) const {
  const unsigned char* const from = &bytes[place * element_bytes()];
  if (!type.is_single()) {
    const auto* const parts = reinterpret_cast<const double*>(from);
    return {parts[0], type.is_complex() ? parts[1] : 0};
  }
  const auto* const parts = reinterpret_cast<const float*>(from);
  return {parts[0], type.is_complex() ? parts[1] : 0};
}

void stored::store(index place, number value) {
  unsigned char* const to = &bytes[place * element_bytes()];
  for (int part = 0; part < (type.is_complex() ? 2 : 1); ++part) {
    const double own = part == 0 ? value.re : value.im;
    if (type.is_single()) {
      reinterpret_cast<float*>(to)[part] = static_cast<float>(own);
    } else {
      reinterpret_cast<double*>(to)[part] = own;
    }
  }
}

dense stored::values() const {
  dense result(rows, columns);
  for (index i = 0; i < rows; ++i)
    for (index j = 0; j < columns; ++j)
      if (has(i, j)) result(i, j) = get(i, j);
  return result;
}

blas_case::blas_case(int round) : type{"sdcz"[round % 4]}, random_(round), round_(round) {
  const index language = below(4);
  is_fortran = language == 0, by_rows = language > 1;
  has_specials = round >= 32 && below(8) == 0;
  scalars_.reserve(4);
}

index blas_case::size(index most) { return below(1 + (below(4) == 0 ? most : most / 6)); }

index blas_case::increment() { return below(2) == 0 ? 1 : (1 + below(3)) * (below(2) * 2 - 1); }

number blas_case::value() {
  const auto part = [&] {
    const std::uint64_t bits = random_();
    constexpr double specials[] = {HUGE_VAL, -HUGE_VAL, NAN, 0.0, -0.0, -0.0, 0x1p-140, -0x1p-1070};
    if (has_specials && bits % 64 == 0) return type.rounded(specials[bits / 64 % 8]);
    // Both signs and eight binades, so that a changed order of sums shows.
    const auto whole = static_cast<double>(static_cast<std::int64_t>(bits));
    return type.rounded(whole * 0x1p-70 * (1 << bits % 8));
  };
  return {part(), type.is_complex() ? part() : 0};
}

number blas_case::factor() {
  const number any = value();
  const number choices[] = {{0}, {1}, {-1}, {any.re}, any, any, any};
  // The first rounds have the large sizes, which should not return early.
  return round_ < 32 ? any : choices[below(std::ssize(choices))];
}

option blas_case::side() { return below(2) == 0 ? option{'L', 141} : option{'R', 142}; }
option blas_case::uplo() { return below(2) == 0 ? option{'U', 121} : option{'L', 122}; }
option blas_case::diag() { return below(3) != 0 ? option{'N', 131} : option{'U', 132}; }
option blas_case::trans(const std::string& letters) {
  const char letter = letters[below(std::ssize(letters))];
  return {letter, letter == 'N' ? 111 : letter == 'T' ? 112 : 113};
}

stored blas_case::filled(stored layout, index elements) {
  elements += 2 * stored::margin;
  layout.bytes.resize(elements * layout.element_bytes());
  // NaN shows a stray read, and a number a stray write.
  const double filler = below(2) == 0 ? NAN : 77;
  for (index place = 0; place < elements; ++place) layout.store(place, {filler, filler});
  for (index i = 0; i < layout.rows; ++i) {
    const index end = std::min(layout.columns, i + layout.above + 1);
    for (index j = std::max<index>(i - layout.below, 0); j < end; ++j) layout.set(i, j, value());
  }
  return layout;
}

stored blas_case::vector(index n, index increment) {
  return filled({.type = type, .rows = n, .columns = 1, .increment = increment},
                n * std::abs(increment) + 1);
}

stored blas_case::matrix(index rows, index columns) {
  const index leading = std::max<index>(by_rows ? columns : rows, 1) + below(2) * below(5);
  return filled({type, rows, columns, storage::full, by_rows, rows, columns, leading},
                leading * (by_rows ? rows : columns));
}

stored blas_case::band(index rows, index columns, index lower, index upper) {
  const index leading = lower + upper + 1 + below(3);
  return filled({type, rows, columns, storage::band, by_rows, lower, upper, leading},
                leading * (by_rows ? rows : columns));
}

stored blas_case::triangle(index n, option uplo, storage form, index k) {
  const index far = form == storage::band ? k : n;
  const index lower = uplo.letter == 'L' ? far : 0, upper = far - lower;
  if (form == storage::band) return band(n, n, lower, upper);
  const index leading = std::max<index>(n, 1) + below(3);
  return filled({type, n, n, form, by_rows, lower, upper, leading},
                form == storage::packed ? n * (n + 1) / 2 : n * leading);
}

void blas_case::prepare_diagonal(stored& a, option diag) {
  const auto shrink = static_cast<double>(std::bit_ceil(static_cast<std::uint64_t>(a.rows / 16)));
  for (index i = 0; i < a.rows; ++i) {
    const index end = std::min(a.columns, i + a.above + 1);
    for (index j = std::max<index>(i - a.below, 0); j < end; ++j)
      a.set(i, j, {a.get(i, j).re / shrink, a.get(i, j).im / shrink});
    const number large = a.type.is_complex() && i % 2 == 0 ? number{0, -2} : number{2};
    a.set(i, i, diag.letter == 'U' ? number{NAN, NAN} : type.add(value(), large));
  }
}

void blas_case::spoil(stored& a) {
  for (index i = 0; i < a.rows; ++i)
    for (index j = 0; j < a.columns; ++j)
      if (a.has(i, j)) a.set(i, j, {NAN, NAN});
}

std::string blas_case::name(const std::string& real, const std::string& complex) const {
  return type.letter + (type.is_complex() && !complex.empty() ? complex : real);
}

void* blas_case::begin_call(const std::string& routine) {
  static const char* const path = std::getenv("BLAS_UNDER_TEST");
  static void* const library = path == nullptr ? nullptr : dlopen(path, RTLD_NOW);
  REQUIRE_MESSAGE(library != nullptr, "BLAS_UNDER_TEST must name a BLAS library");
  routine_ = is_fortran ? routine + "_" : "cblas_" + routine;
  void* const found = dlsym(library, routine_.c_str());
  REQUIRE_MESSAGE(found != nullptr, routine_);
  scalars_.clear();
  last_complaint().clear();
  std::feclearexcept(FE_ALL_EXCEPT);
  return found;
}

blas_case::flags_check::~flags_check() {
  const int raised = std::fetestexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
  CHECK((is_excused ? 0 : raised) == 0);
}

const void* blas_case::by_reference(const number& value) {
  stored& own =
      scalars_.emplace_back(stored{.type = type, .rows = 1, .columns = 1, .increment = 1});
  own.bytes.resize((stored::margin + 1) * own.element_bytes());
  own.set(0, 0, value);
  return own.data();
}

namespace {

bool are_alike(double one, double other) {
  return std::bit_cast<std::uint64_t>(one) == std::bit_cast<std::uint64_t>(other) ||
         (std::isnan(one) && std::isnan(other));
}

}  // namespace

void blas_case::check_number(number found, number expected) const {
  if (are_alike(found.re, expected.re) && (!type.is_complex() || are_alike(found.im, expected.im)))
    return;
  char text[160];
  std::snprintf(text, sizeof text, "(%a, %a), not (%a, %a)", found.re, found.im, expected.re,
                expected.im);
  FAIL("in round ", round_, ", ", routine_, " gave ", std::string(text));
}

void blas_case::check(const stored& found, const stored& expected) const {
  REQUIRE(last_complaint() == "");
  if (found.bytes == expected.bytes) return;
  for (index place = 0; place * found.element_bytes() < std::ssize(found.bytes); ++place) {
    INFO("at ", place - stored::margin, " of ", found.rows, " x ", found.columns);
    check_number(found.load(place), expected.load(place));
  }
}

std::string& last_complaint() {
  static std::string text;
  return text;
}

extern "C" void xerbla_(const char* routine, const int* position, std::size_t routine_length) {
  last_complaint() = std::string(routine, routine_length) + std::to_string(*position);
}

extern "C" void cblas_xerbla(int position, const char* routine, const char*, ...) {
  last_complaint() = routine + std::to_string(position);
}

}  // namespace spanwise::test::blas
