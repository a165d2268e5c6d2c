#include <spanwise/convert.hpp>

#include <cmath>

#include <spanwise/spanwise.h>

#include "tests/operations/blas/routes.hpp"
#include "tests/support/testing.hpp"

namespace {

using namespace spanwise;
using namespace spanwise::test;

template <class T>
spanwise_vector vector_of(const std::vector<T>& values) {
  return {values.data(), static_cast<spanwise_type>(detail::element_type_of<T>), SPANWISE_HOST,
          std::ssize(values), 1};
}

/// The C interface instantiates `convert` for every pair of types.
template <class To, class From>
void check_against_values(const c_queue& q, const std::vector<From>& from) {
  std::vector<To> to(from.size());
  const spanwise_vector source = vector_of(from), target = vector_of(to);
  CHECK(spanwise_convert(q.get(), &source, &target) == SPANWISE_OK);
  int wrong = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    const auto got = static_cast<float>(to[i]);
    const auto wanted = static_cast<float>(To(static_cast<float>(from[i])));
    wrong +=
        std::isnan(wanted) ? !std::isnan(got) : detail::bits_of(got) != detail::bits_of(wanted);
  }
  CHECK(wrong == 0);
}

template <class T, class Other>
void check_conversions(const c_queue& q) {
  std::vector<T> patterns;
  std::vector<float> near_midpoints;
  for (unsigned bits = 0; bits < 0x10000; ++bits) {
    patterns.push_back(T::from_bits(static_cast<std::uint16_t>(bits)));
    const double next = static_cast<float>(T::from_bits(static_cast<std::uint16_t>(bits + 1)));
    const auto midpoint = static_cast<float>((static_cast<float>(patterns.back()) + next) / 2);
    near_midpoints.insert(near_midpoints.end(), {std::nextafter(midpoint, -HUGE_VALF), midpoint,
                                                 std::nextafter(midpoint, HUGE_VALF)});
  }
  check_against_values<float>(q, patterns);
  check_against_values<Other>(q, patterns);
  check_against_values<T>(q, near_midpoints);
}

}  // namespace

TEST_CASE("arrays convert as values do, for every pattern and around every midpoint") {
  const c_queue q = make_c_queue();
  check_conversions<bf16, f16>(q);
  check_conversions<f16, bf16>(q);
}

TEST_CASE("convert follows indices across layouts, and refuses other extents") {
  const queue& q = test_queue();
  const float rows[] = {1, 2, 3, 4, 5, 6};
  array<f16, 2, layout_left> columns(q, 2, 3);
  convert(q, view(rows, 2, 3), columns);
  check_error(errc::invalid_argument, "3 x 2", [&] { convert(q, view(rows, 3, 2), columns); });
  const f16* const stored = columns.read_on_host().data();
  CHECK(static_cast<float>(stored[1]) == 4);
  CHECK(static_cast<float>(stored[4]) == 3);
}
