// With no header of spanwise's this compiles under any flags, and must still give sound results.
#include <complex>

namespace {

template <class T>
int count_wrong(T x) {
  const long double wide = x;
  const auto is_off = [](T result, long double exact) {
    return std::abs(result - exact) < 1e-5L * std::abs(exact) ? 0 : 1;
  };
  return is_off(std::exp(x), std::exp(wide)) + is_off(std::log(x), std::log(wide)) +
         is_off(std::sin(x), std::sin(wide)) + is_off(std::cbrt(x), std::cbrt(wide)) +
         is_off(std::pow(x, x), std::pow(wide, wide)) + is_off(std::tanh(x), std::tanh(wide)) +
         is_off(std::abs(std::complex(x, x) / std::complex<T>(0, 1)), std::sqrt(2.0L) * wide);
}

}  // namespace

int main() {
  const volatile float x = 2.3F;
  return count_wrong<float>(x) + count_wrong<double>(x);
}
