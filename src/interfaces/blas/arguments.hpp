// The arguments of a routine of level 2 or 3, from Fortran or CBLAS alike, and their checks.
#pragma once

#include <algorithm>
#include <cstdint>

#include "src/operations/blas/host/routines.hpp"

namespace spanwise::detail::blas {

/// An option as it was given: a Fortran letter, or one of CBLAS's enumerators.
struct flag {
  int value;
  bool is_letter;
};

/// A routine has only the members that its entry in routine_list.hpp names.
template <class T>
struct arguments {
  bool by_rows;  ///< CBLAS's row-major layout.
  flag side, uplo, trans, transa, transb, diag;
  index m, n, k, kl, ku, lda, ldb, ldc, incx, incy;
  T alpha, beta;
  T *a, *b, *c, *x, *y;
};

/// What a routine returns. With a name, it has computed nothing.
struct bad_argument {
  const char* name = nullptr;
  index value = 0;

  explicit operator bool() const { return name != nullptr; }
};

/// What to do to a matrix before it is used.
struct transposition {
  bool transposes, conjugates;
};

/// Keeps the first bad argument, so checks go in the order of the arguments.
class checks {
 public:
  bad_argument bad;

  void require(bool holds, const char* name, index value) {
    if (!holds && !bad) [[unlikely]]
      bad = {name, value};
  }
  void size(const char* name, index value) { require(value >= 0, name, value); }
  void increment(const char* name, index value) { require(value != 0, name, value); }
  void leading(const char* name, index value, index line_length) {
    require(value >= std::max<index>(line_length, 1), name, value);
  }
  void memory(const char* name, const void* data) { require(data != nullptr, name, 0); }

  transposition trans(const char* name, flag given) {
    const int chosen = choice(name, given, "NTC", 111);
    return {chosen > 0, chosen == 2};
  }
  bool is_lower(flag given) { return choice("uplo", given, "UL", 121) == 1; }
  bool is_unit(flag given) { return choice("diag", given, "NU", 131) == 1; }
  bool is_right(flag given) { return choice("side", given, "LR", 141) == 1; }

 private:
  /// CBLAS numbers the choices from `first`, in the order of the letters.
  template <int Size>
  int choice(const char* name, flag given, const char (&letters)[Size], int first) {
    for (int i = 0; i + 1 < Size; ++i)
      if (given.is_letter ? (given.value & ~0x20) == letters[i] : given.value == first + i)
        return i;
    require(false, name, given.value);
    return 0;
  }
};

}  // namespace spanwise::detail::blas
