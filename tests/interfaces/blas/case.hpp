// One call of the library that BLAS_UNDER_TEST names, with seeded types, sizes, layouts and data.
#pragma once

#include <cfenv>
#include <optional>
#include <random>
#include <string>

#include "tests/interfaces/blas/contract.hpp"

namespace spanwise::test::blas {

enum class storage { full, band, packed };

/// Where the elements of a matrix, or of a vector as one column, lie in memory.
struct stored {
  arithmetic type;
  index rows, columns;
  storage form = storage::full;
  bool by_rows = false;
  index below = rows, above = columns;  ///< The diagonals that it has, beside the main one.
  index leading = 0;
  std::optional<index> increment{};
  std::vector<unsigned char> bytes{};

  bool has(index i, index j) const { return i - j <= below && j - i <= above; }
  number get(index i, index j = 0) const { return load(place(i, j)); }
  void set(index i, index j, number value) { store(place(i, j), value); }
  /// The elements that it has, and zeros.
  dense values() const;
  void* data() { return &bytes[margin * element_bytes()]; }

  /// Elements before and after, which a routine must leave alone. It also spoils the alignment.
  static constexpr index margin = 3;
  index element_bytes() const {
    return index{type.is_single() ? 4 : 8} * (type.is_complex() ? 2 : 1);
  }
  index place(index i, index j) const;
  number load(index place) const;
  void store(index place, number value);
};

/// An option, as its Fortran letter and its CBLAS number.
struct option {
  char letter;
  int cblas;
};

class blas_case {
 public:
  explicit blas_case(int round);

  arithmetic type;
  bool is_fortran, by_rows;
  /// Whether the data have infinities and NaN. If not, a call must raise neither's flag.
  bool has_specials;

  index below(index limit) { return static_cast<index>(random_() % limit); }
  /// Up to `most`, and mostly far less.
  index size(index most);
  index increment();
  number value();
  /// An alpha or a beta: often 0, 1 or real.
  number factor();
  option side(), uplo(), diag();
  option trans(const std::string& letters = "NTC");

  stored vector(index n, index increment);
  stored matrix(index rows, index columns);
  stored band(index rows, index columns, index below, index above);
  /// `k` counts the diagonals of the band form.
  stored triangle(index n, option uplo, storage form = storage::full, index k = 0);
  /// Lets a solution stay in range, or leaves NaN on a diagonal that is not to be read.
  void prepare_diagonal(stored& a, option diag);
  /// Fills what the routine should not read with NaN.
  void spoil(stored& a);

  /// The routine's name for this type: its letter, and one of the two endings.
  std::string name(const std::string& real, const std::string& complex = "") const;

  /// Calls a routine of level 1. The integers have 64 bits, of which on a little-endian machine the
  /// other library reads the right half.
  template <class Result = void, class... Argument>
  Result call(const std::string& routine, Argument&&... arguments) {
    void* const found = begin_call(routine);
    const flags_check check{has_specials};
    if (is_fortran) return call_with<Result>(found, by_reference(arguments)...);
    if (type.letter == 's') return call_with<Result>(found, by_value<float, false>(arguments)...);
    if (type.letter == 'd') return call_with<Result>(found, by_value<double, false>(arguments)...);
    return type.is_single() ? call_with<Result>(found, by_value<float, true>(arguments)...)
                            : call_with<Result>(found, by_value<double, true>(arguments)...);
  }

  /// For the other levels, where CBLAS takes the layout first.
  template <class... Argument>
  void call_with_layout(const std::string& routine, Argument&&... arguments) {
    is_fortran ? call(routine, arguments...)
               : call(routine, index{by_rows ? 101 : 102}, arguments...);
  }

  template <class... Argument>
  double call_for_real(const std::string& routine, Argument&&... arguments) {
    return type.is_single() ? call<float>(routine, arguments...)
                            : call<double>(routine, arguments...);
  }

  /// Compares the bits of all the memory. Any NaN equals any other.
  void check(const stored& found, const stored& expected) const;
  void check_number(number found, number expected) const;

  /// Marks a scalar that CBLAS takes by value even in a complex routine.
  struct real_scalar {
    double value;
  };

 private:
  struct flags_check {
    bool is_excused;
    ~flags_check();
  };

  template <class Result, class... Passed>
  static Result call_with(void* routine, Passed... passed) {
    return reinterpret_cast<Result (*)(Passed...)>(routine)(passed...);
  }

  void* begin_call(const std::string& routine);
  stored filled(stored layout, index elements);

  static const void* by_reference(const index& value) { return &value; }
  static const void* by_reference(const option& value) { return &value.letter; }
  static const void* by_reference(stored& value) { return value.data(); }
  const void* by_reference(const number& value);
  const void* by_reference(const real_scalar& real) { return by_reference(number{real.value}); }

  template <class Real, bool IsComplex, class Argument>
  auto by_value(Argument& argument) {
    using given = std::remove_const_t<Argument>;
    if constexpr (std::is_same_v<given, index>) {
      return argument;
    } else if constexpr (std::is_same_v<given, option>) {
      return argument.cblas;
    } else if constexpr (std::is_same_v<given, real_scalar>) {
      return static_cast<Real>(argument.value);
    } else if constexpr (std::is_same_v<given, number> && !IsComplex) {
      return static_cast<Real>(argument.re);
    } else {
      return by_reference(argument);
    }
  }

  std::mt19937_64 random_;
  int round_;
  std::string routine_;
  std::vector<stored> scalars_;
};

/// The routine's name and the position, as the library last gave them to an error handler.
std::string& last_complaint();

}  // namespace spanwise::test::blas
