// What the ternary tests share.
#pragma once

#include <cstring>
#include <random>
#include <variant>

#include <spanwise/ternary.hpp>

#include "src/operations/ternary/reference.hpp"
#include "tests/support/testing.hpp"

namespace ternary = sw::ternary;
namespace reference = ternary::reference;
using sw::index_t;
using sw::detail::element_type;
using floats = std::vector<float>;
using levels = std::vector<std::int8_t>;
using bytes = std::vector<std::uint8_t>;

inline constexpr float infinity = HUGE_VALF, not_a_number = NAN;

/// Every path that `test_queue()` has.
inline std::vector<ternary::path> paths() {
#if SPANWISE_NATIVE
  if (test_queue().device().kind != sw::backend::emulated) return {sw::portable, sw::native};
#endif
  return {sw::portable};
}

inline const sw::queue& cpu_queue() {
  static const sw::queue cpu(sw::backend::cpu);
  return cpu;
}

inline element_type arbitrary_real() { return static_cast<element_type>(arbitrary(1, 3)); }

inline float rounded_to(element_type type, float value) {
  if (type == element_type::f32) return value;
  return type == element_type::bf16 ? static_cast<float>(sw::bf16(value))
                                    : static_cast<float>(sw::f16(value));
}

/// Half a unit in the last place, relative to the value.
inline double rounding_of(element_type type) {
  return type == element_type::f32 ? 0x1p-24 : type == element_type::bf16 ? 0x1p-8 : 0x1p-11;
}

/// From -2 to 2, and exact in `type`.
inline floats random_reals(index_t count, unsigned seed, element_type type = element_type::f32) {
  std::minstd_rand engine(seed * 7919 + 1);
  floats values(count);
  for (float& value : values) value = rounded_to(type, static_cast<float>(engine()) * 0x1p-29F - 2);
  return values;
}

inline levels random_levels(index_t count, unsigned seed, int lowest = -1, int highest = 1) {
  std::minstd_rand engine(seed * 7919 + 2);
  levels values(count);
  for (std::int8_t& value : values)
    value =
        static_cast<std::int8_t>(lowest + static_cast<int>(engine() / 8 % (highest - lowest + 1)));
  return values;
}

template <class T>
std::span<const T> row_of(const std::vector<T>& values, index_t row, index_t length) {
  return std::span(values).subspan(row * length, length);
}

/// Any NaN equals any other.
inline bool same_bits(std::span<const float> left, std::span<const float> right) {
  return std::ranges::equal(left, right, [](float a, float b) {
    return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
  });
}

/// Within `tolerance` times the larger of 1 and the wanted magnitude.
inline bool is_close(const auto& got, const auto& wanted, double tolerance = 1e-5) {
  return std::ranges::equal(got, wanted, [=](double a, double b) {
    return std::abs(a - b) <= tolerance * std::max(1.0, std::abs(b));
  });
}

/// Where rows lie in their array.
struct placement {
  index_t offset = 0, gap = 0;
};

/// Either aligned for vector instructions, or anywhere.
inline placement arbitrary_placement() {
  const index_t unit = arbitrary(0, 1) == 0 ? 16 : 1;
  return {unit * arbitrary(0, 3), unit * arbitrary(0, 3)};
}

/// Rows of any type in an array, so that a device gets their alignment and gaps as they are.
class placed_rows {
  template <class T>
  sw::part_of<T> own_part(sw::array<T>& memory) const {
    return memory.part({at_.offset, at_.offset + rows_ * stride()});
  }

 public:
  placed_rows(const sw::queue& q, element_type type, index_t rows, index_t columns,
              placement at = {}, const floats& values = {})
      : rows_(rows), columns_(columns), at_(at) {
    const index_t size = at.offset + rows * stride() + 16;
    if (type == element_type::f32) memory_ = sw::array<float>(q, size);
    if (type == element_type::bf16) memory_ = sw::array<sw::bf16>(q, size);
    if (type == element_type::f16) memory_ = sw::array<sw::f16>(q, size);
    if (type == element_type::i8) memory_ = sw::array<std::int8_t>(q, size);
    std::visit(
        [&]<class T>(sw::array<T>& memory) {
          T* const data = memory.overwrite_on_host().data();
          std::fill_n(data, size, T(guard));
          for (index_t i = 0; i < std::ssize(values); ++i) data[position(i)] = T(values[i]);
        },
        memory_);
  }

  ternary::input in() { return matrix<ternary::input>(); }
  ternary::output out() { return matrix<ternary::output>(); }

  ternary::input only_row() {
    return std::visit(
        [&](auto& memory) -> ternary::input { return own_part(memory).part({0, columns_}); },
        memory_);
  }

  /// The rows along three axes.
  template <class Argument>
  Argument split(index_t first, index_t second, index_t third) {
    return std::visit(
        [&](auto& memory) -> Argument {
          return own_part(memory)
              .reshaped(first, second, third, stride())
              .part(sw::all, sw::all, sw::all, {0, columns_});
        },
        memory_);
  }

  /// Throws if anything around the rows has changed.
  floats values() const {
    return std::visit(
        [&](const auto& memory) {
          floats all(memory.size()), own(rows_ * columns_);
          const auto* const data = memory.read_on_host().data();
          for (index_t i = 0; i < memory.size(); ++i) all[i] = static_cast<float>(data[i]);
          for (index_t i = 0; i < std::ssize(own); ++i)
            own[i] = std::exchange(all[position(i)], guard);
          if (std::ranges::count(all, guard) != memory.size())
            throw std::runtime_error("a stray write");
          return own;
        },
        memory_);
  }

 private:
  static constexpr float guard = 77;

  index_t stride() const { return columns_ + at_.gap; }
  index_t position(index_t i) const { return at_.offset + i / columns_ * stride() + i % columns_; }
  template <class Argument>
  Argument matrix() {
    return std::visit(
        [&](auto& memory) -> Argument {
          return own_part(memory).reshaped(rows_, stride()).part(sw::all, {0, columns_});
        },
        memory_);
  }

  index_t rows_, columns_;
  placement at_;
  std::variant<sw::array<float>, sw::array<sw::bf16>, sw::array<sw::f16>, sw::array<std::int8_t>>
      memory_;
};

/// y for float x, in host memory.
inline floats product_of(const floats& x, index_t m, const ternary::weights& w,
                         ternary::path path = {}) {
  floats y(m * w.rows(), not_a_number);
  ternary::linear(test_queue(), sw::view(x.data(), m, w.columns()), w,
                  sw::view(y.data(), m, w.rows()), path);
  return y;
}

inline ternary::weights weights_of(const levels& values, index_t n, index_t k, float scale) {
  return ternary::import_levels(test_queue(), sw::view(values.data(), n, k), scale);
}

inline floats scaled(const levels& values, float scale) {
  floats result(values.begin(), values.end());
  for (float& value : result) value *= scale;
  return result;
}
