// Prints two digests of what the headers' arithmetic gives, subnormal numbers included. The first
// is of what no flag may change. The second is of what, like plain arithmetic, needs the default
// mode.
#include <cstdio>
#include <vector>

#include <spanwise/random.hpp>
#include <spanwise/reproducible_sum.hpp>

#include "bench/self_test/every_function.hpp"

namespace sw = spanwise;

namespace {

std::uint64_t digest = 0;

// Widening a float would take a subnormal one for zero under flush-to-zero.
const auto note = [](auto value) {
  if constexpr (std::is_floating_point_v<decltype(value)>) {
    digest = digest * 1099511628211U + (std::isnan(value) ? 1 : sw::detail::math::bits_of(value));
  } else {
    digest = digest * 1099511628211U + static_cast<std::uint64_t>(value);
  }
};

/// Numbers of any bits, subnormal and barely normal ones, and ordinary ones.
template <class T>
std::vector<T> arguments() {
  using bits = typename sw::detail::math::format<T>::bits;
  constexpr T reach = sizeof(T) == 4 ? 150 : 1075;
  std::vector<T> all;
  for (int i = 0; i < 2000; ++i) {
    sw::random_stream random(1, i);
    const auto any = [&](int shift) {
      return std::bit_cast<T>(static_cast<bits>(random.bits64()) >> shift);
    };
    const T tiny = any(7 + i % 24), unit = random.uniform<T>();
    all.insert(all.end(),
               {any(0), tiny, -any(9 + i % 4), unit, random.normal<T>(), -reach * unit, 30 * unit});
  }
  return all;
}

template <class T>
void note_functions() {
  const std::vector<T> all = arguments<T>();
  for (std::size_t i = 0; i < all.size(); ++i)
    bench::self_test::call_real_functions(all[i], all[i * i / 7 % all.size()], note);
}

#ifdef WITH_PLAIN_ARITHMETIC

template <class T>
void note_plain_arithmetic() {
  const std::vector<T> all = arguments<T>();
  for (std::size_t i = 0; i + 1 < all.size(); ++i) {
    bench::self_test::call_exact_functions(all[i], all[i * i / 7 % all.size()], all[i + 1], note);
    bench::self_test::call_complex_functions(all[i], all[i * i / 7 % all.size()], all[i + 1], note);
  }
  for (int i = 1; i < 20; ++i) {
    const T x = T(i) / 21, y = 7 * x;
    bench::self_test::call_special_functions(x, y, note);
    if constexpr (sizeof(T) == 8) {
      // All but the last can throw, so only a CPU runs them.
      for (const T result :
           {std::laguerre(4, y), std::assoc_laguerre(4, 2, y), std::comp_ellint_1(x),
            std::comp_ellint_2(x), std::comp_ellint_3(x, x), std::ellint_1(x, y),
            std::ellint_2(x, y), std::ellint_3(x, x, y), std::cyl_bessel_i(x, y),
            std::cyl_bessel_j(x, y), std::cyl_bessel_k(x, y), std::cyl_neumann(x, y),
            std::sph_bessel(2, y), std::sph_neumann(2, y), std::expint(y), std::riemann_zeta(y)})
        note(result);
    }
  }
  // GCC 12.2 would fuse these as it vectorises them.
  std::vector<T> products(all.size());
  for (std::size_t i = 0; i + 3 < all.size(); i += 2) {
    products[i] = all[i] * all[i + 2] - all[i + 1] * all[i + 3];
    products[i + 1] = all[i] * all[i + 3] + all[i + 1] * all[i + 2];
  }
  for (const T product : products) note(product);
}

#endif

}  // namespace

int main() {
  note_functions<float>();
  note_functions<double>();
  for (int shift = 1; shift < 60; ++shift) {
    sw::reproducible_accumulator total;
    sw::random_stream random(2, shift);
    for (int i = 0; i < 100; ++i)
      total.add(std::bit_cast<double>(random.bits64() >> shift | std::uint64_t{i % 3 == 0} << 63));
    note(total.value());
  }
  std::printf("%llx\n", static_cast<unsigned long long>(digest));
#ifdef WITH_PLAIN_ARITHMETIC
  note_plain_arithmetic<float>();
  note_plain_arithmetic<double>();
  std::printf("%llx\n", static_cast<unsigned long long>(digest));
#endif
}
