// The Fortran and CBLAS functions. This file alone is compiled twice, once for each size of
// integer.
#include <cmath>
#include <cstddef>

#include <spanwise/detail/contract/ieee_mode.hpp>

#include "src/interfaces/blas/errors.hpp"
#include "src/interfaces/blas/routine_list.hpp"
#include "src/interfaces/blas/routines.hpp"

namespace spanwise::detail::blas {
namespace {

using integer = SPANWISE_BLAS_INTEGER;

// The kinds of parameter. Each gives its type in both languages, and the value that it stands for.

template <class>
struct size {
  using fortran = const integer*;
  using cblas = integer;
  static index get(fortran given) { return *given; }
  static index get(cblas given) { return given; }
};

/// Fortran also passes the text's length, after the other arguments. It is not needed.
template <class>
struct option {
  using fortran = const char*;
  using cblas = int;
  static flag get(fortran given) { return {*given, true}; }
  static flag get(cblas given) { return {given, false}; }
};

template <class T>
struct scalar {
  using fortran = const T*;
  using cblas = std::conditional_t<is_complex<T>, const T*, T>;
  static T get(const T* given) { return *given; }
  static T get(T given) { return given; }
};

/// A real number, also in a complex routine.
template <class T>
struct real {
  using fortran = const part_t<T>*;
  using cblas = part_t<T>;
  static T get(fortran given) { return number_from<T>(*given); }
  static T get(cblas given) { return number_from<T>(given); }
};

/// Inputs have this type too. Routines write only to their outputs.
template <class T>
struct array {
  using fortran = T*;
  using cblas = T*;
  static T* get(T* given) { return given; }
};

template <class T>
[[gnu::noinline]] part_t<T> cabs1(T z) {
  return std::abs(z.re) + std::abs(z.im);
}

template <class T>
[[gnu::noinline]] void run(matrix_routine<T>* routine, const arguments<T>& given, variant kind,
                           const signature& called) {
  const bad_argument bad = [&] {
    const ieee_mode mode;
    return routine(given, kind);
  }();
  if (bad) report<integer>(called, bad);
}

template <class T>
void run_with_layout(int layout, matrix_routine<T>* routine, arguments<T>& given, variant kind,
                     const signature& called) {
  constexpr int row_major = 101, column_major = 102;
  if (layout != row_major && layout != column_major)
    return report<integer>(called, {"layout", layout});
  given.by_rows = layout == row_major;
  run(routine, given, kind, called);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the parameters are types and names.
#define FORTRAN(T, kind, name) kind<T>::fortran name
#define CBLAS(T, kind, name) kind<T>::cblas name
#define VALUE(T, kind, name) kind<T>::get(name)
#define KEEP(T, kind, name) given.name = kind<T>::get(name)
#define NAME(T, kind, name) name
#define TEXT_OF(...) #__VA_ARGS__
#define TEXT(...) TEXT_OF(__VA_ARGS__)

#define FORTRAN_VECTOR_ROUTINE(name, T, LIST, routine)                \
  auto name##_(LIST(FORTRAN, T))->decltype(routine(LIST(VALUE, T))) { \
    const ieee_mode mode;                                             \
    return routine(LIST(VALUE, T));                                   \
  }

#define VECTOR_ROUTINE(name, T, LIST, routine)                           \
  FORTRAN_VECTOR_ROUTINE(name, T, LIST, routine)                         \
  auto cblas_##name(LIST(CBLAS, T))->decltype(routine(LIST(VALUE, T))) { \
    const ieee_mode mode;                                                \
    return routine(LIST(VALUE, T));                                      \
  }

// On x86-64 and AArch64, a struct of two parts is returned as Fortran's complex is.
#define COMPLEX_RESULT_ROUTINE(name, T, LIST, routine) \
  FORTRAN_VECTOR_ROUTINE(name, T, LIST, routine)       \
  void cblas_##name##_sub(LIST(CBLAS, T), T* result) { \
    const ieee_mode mode;                              \
    *result = routine(LIST(VALUE, T));                 \
  }

#define INDEX_ROUTINE(name, T, LIST, routine)                                         \
  integer name##_(LIST(FORTRAN, T)) {                                                 \
    const ieee_mode mode;                                                             \
    return static_cast<integer>(routine(LIST(VALUE, T)));                             \
  }                                                                                   \
  std::size_t cblas_##name(LIST(CBLAS, T)) {                                          \
    const ieee_mode mode;                                                             \
    return static_cast<std::size_t>(std::max<index>(routine(LIST(VALUE, T)) - 1, 0)); \
  }

#define MATRIX_ROUTINE(name, T, LIST, routine, ...)                                       \
  void name##_(LIST(FORTRAN, T)) {                                                        \
    static constexpr signature called{#name, TEXT(LIST(NAME, T)), false};                 \
    arguments<T> given;                                                                   \
    given.by_rows = false, LIST(KEEP, T);                                                 \
    run<T>(routine, given, {__VA_ARGS__}, called);                                        \
  }                                                                                       \
  void cblas_##name(int layout, LIST(CBLAS, T)) {                                         \
    static constexpr signature called{"cblas_" #name, TEXT(layout, LIST(NAME, T)), true}; \
    arguments<T> given;                                                                   \
    LIST(KEEP, T);                                                                        \
    run_with_layout<T>(layout, routine, given, {__VA_ARGS__}, called);                    \
  }
// NOLINTEND(bugprone-macro-parentheses)

#pragma GCC visibility push(default)
extern "C" {

EVERY_ROUTINE

integer lsame_(const char* one, const char* other) {
  return capital(*one) == capital(*other) ? 1 : 0;
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace spanwise::detail::blas
