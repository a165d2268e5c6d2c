// Prints a digest of what the headers' arithmetic gives, subnormal numbers included.
#include <cmath>
#include <cstdio>

#include <spanwise/random.hpp>
#include <spanwise/reproducible_sum.hpp>

namespace sw = spanwise;

namespace {

std::uint64_t digest = 0;

template <class T>
void note(T value) {
  digest = digest * 1099511628211U + (value != value ? 1 : sw::detail::math::bits_of(value));
}

template <class T>
void note_functions() {
  using bits = typename sw::detail::math::format<T>::bits;
  constexpr int lowest_exponent = sizeof(T) == 4 ? -104 : -746;
  for (int i = 0; i < 20'000; ++i) {
    sw::random_stream random(1, i);
    const auto any = std::bit_cast<T>(static_cast<bits>(random.bits64()));
    const auto subnormal = std::bit_cast<T>(static_cast<bits>(random.bits64()) >> (12 + i % 19));
    const T unit = random.uniform<T>();
    note(random.normal<T>());
    note(sw::exp(std::fma(unit, T{40}, T{lowest_exponent})));
    for (const T x : {any, subnormal, -subnormal, unit}) {
      for (const T result : {sw::exp(x), sw::log(x), sw::sin(x), sw::cos(x)}) note(result);
      for (const T y : {unit, subnormal, T{1}, T{-3}, T{500}})
        note(sw::pow(x, y)), note(sw::pow(-y, x));
    }
  }
}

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
}
