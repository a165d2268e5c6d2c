// What a program that knows only <cmath> may do. Each pass checks it for itself.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <type_traits>

int cbrt(float);
int round(const float&);
int log2(int);
char pow(double, int);
template <class T>
int tanh(T);

namespace older_source {

template <class T, class Expected>
constexpr bool is = std::is_same_v<T, Expected>;

// NOLINTBEGIN(misc-redundant-expression): it takes all the instances for one.
static_assert(is<decltype(cbrt(1.0F)), int> && is<decltype(::cbrt(1.0F)), int> &&
              is<decltype(cbrt(1.0)), double> && is<decltype(std::cbrt(1.0F)), float>);
static_assert(is<decltype(round(1.0F)), int> && is<decltype(tanh(1.0F)), int>);
static_assert(is<decltype(log2(short{1})), int> && is<decltype(log2(1.0F)), float> &&
              is<decltype(pow(1.0F, 2)), char>);
static_assert(is<decltype(hypot(1.0, 2, 3)), double> && is<decltype(ldexp(1.0F, 2)), float>);
// NOLINTEND(misc-redundant-expression)

double with_bare_names(double* first, double* last) {
  std::transform(first, last, first, sqrt);
  std::transform(first, last, first, first, pow);
  std::partial_sum(first, last, first, fmin);
  double (*const function)(double) = sin;
  return function(std::accumulate(first, last, 0.0, fmax) + std::reduce(first, last, 0.0, hypot));
}

}  // namespace older_source
