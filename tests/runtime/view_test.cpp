#include <numeric>

#include <spanwise/detail/launch/grid.hpp>

#include "tests/support/testing.hpp"

#if __has_include(<experimental/mdspan>)
#include <experimental/mdspan>
namespace md = std::experimental;
#endif

static_assert(std::is_trivially_copyable_v<sw::view<double, 3, sw::layout_stride>>);
static_assert(std::is_convertible_v<sw::view<int, 2>, sw::view<const int, 2, sw::layout_stride>>);
static_assert(std::is_convertible_v<sw::fixed_view<int, 2, 3>, sw::view<int, 2>>);
static_assert(!std::is_convertible_v<sw::view<int, 2>, sw::fixed_view<int, 2, 3>>);
static_assert(!std::is_constructible_v<sw::view<int>, sw::view<const int>>);
static_assert(!std::is_constructible_v<sw::view<int, 2>, sw::view<int, 2, sw::layout_left>>);
static_assert(sw::fixed_view<int, 4, 5>(nullptr).size() == 20);

TEST_CASE("layouts and cuts address the right elements") {
  std::vector<int> memory(60);
  std::iota(memory.begin(), memory.end(), 0);
  const sw::view right(memory.data(), 3, 4, 5);
  const sw::view<int, 3, sw::layout_left> left(memory.data(), 3, 4, 5);
  CHECK(right(2, 1, 3) == 48);
  CHECK(left(2, 1, 3) == 41);
  CHECK(right.transposed()(3, 1, 2) == 48);
  CHECK(right.part({1, 3}, sw::all, {2, 4})(1, 1, 1) == 48);
  CHECK(right.every(2, 1, 3).extents() == sw::point{2, 4, 2});
  CHECK(right.every(2, 1, 3)(1, 1, 1) == 48);
  CHECK(right.slice<1>(1)(2, 3) == 48);
  CHECK(right.slice<2>(3)(2, 1) == 48);
  CHECK(right.reshaped(6, 10)(4, 8) == 48);
  CHECK(left.reshaped(6, 10)(5, 6) == 41);
  CHECK(right.part({1, 3}, sw::all, sw::all).is_dense());
  CHECK(!right.part(sw::all, {1, 3}, sw::all).is_dense());

  const std::span<int> span = right.flat().part({7, 9});
  CHECK(sw::view(span).extents() == sw::point{2});
  CHECK(sw::view(span)(1) == 8);
}

TEST_CASE("views convert to and from mdspan") {
#if __has_include(<experimental/mdspan>)
  using shape = md::dextents<int, 2>;
  std::vector<int> memory(12);
  std::iota(memory.begin(), memory.end(), 0);
  const md::mdspan<int, shape, md::layout_left> columns(memory.data(), 3, 4);
  const sw::view any(columns);
  CHECK(any(2, 1) == 5);
  CHECK(sw::as_part(columns).stride(1) == 3);
  CHECK(sw::view<const int, 2, sw::layout_left>(columns)(2, 1) == 5);
  check_error(sw::errc::invalid_argument, "axis 1 has stride 3",
              [&] { (void)sw::view<int, 2>(columns); });

  const auto stepped = any.every(2, 2).to_mdspan<md::mdspan<int, shape, md::layout_stride>>();
  CHECK(stepped(1, 1) == 8);
  CHECK(any.transposed().to_mdspan<md::mdspan<int, shape>>()(1, 2) == 5);
  check_error(sw::errc::invalid_argument, "axis 0 has stride 1",
              [&] { any.to_mdspan<md::mdspan<int, shape>>(); });
#else
  skip_because("no mdspan header was found");
#endif
}

TEST_CASE("sizes that an mdspan cannot hold are refused") {
#if __has_include(<experimental/mdspan>)
  using small = md::mdspan<char, md::dextents<std::int8_t, 2>>;
  std::vector<char> memory(300);
  const sw::view all(memory.data(), 300);
  CHECK(all.part({0, 127}).reshaped(1, 127).to_mdspan<small>().size() == 127);
  check_error(sw::errc::overflow, "extent 300", [&] { all.reshaped(300, 1).to_mdspan<small>(); });
  check_error(sw::errc::overflow, "stride 20", [&] { all.reshaped(15, 20).to_mdspan<small>(); });
  check_error(sw::errc::invalid_argument, "fixed at 4",
              [&] { all.to_mdspan<md::mdspan<char, md::extents<int, 4>>>(); });
#else
  skip_because("no mdspan header was found");
#endif
}

TEST_CASE("a part's bad cuts are refused with their values") {
  const sw::array<int, 2> values(test_queue(), 4, 6);
  const auto whole = values.whole();
  check_error(sw::errc::invalid_argument, "axis 1 has the bound 7",
              [&] { whole.part({0, 4}, {2, 7}); });
  check_error(sw::errc::invalid_argument, "axis 0 has the bound -1",
              [&] { whole.part({-1, 4}, sw::all); });
  check_error(sw::errc::invalid_argument, "index 4 is out of bounds", [&] { whole.slice<0>(4); });
  check_error(sw::errc::invalid_argument, "axis 1 is -2", [&] { whole.every(1, -2); });
  check_error(sw::errc::invalid_argument, "size 25 does not fit 24", [&] { whole.reshaped(5, 5); });
  check_error(sw::errc::invalid_argument, "only dense", [&] { whole.every(1, 2).flat(); });
}

TEST_CASE("an empty part cannot be reshaped beyond the limit on sizes") {
  const sw::array<int, 2> none(test_queue(), 0, 6);
  constexpr sw::index_t huge = sw::index_t{1} << 40;
  CHECK(none.whole().reshaped(0, huge, 3).every(1, 2, 3).extent(1) == huge / 2);
  check_error(sw::errc::overflow, "0 x 1099511627776 x 1099511627776",
              [&] { none.whole().reshaped(0, huge, huge); });
  check_error(sw::errc::overflow, "9223372036854775807 x 0",
              [&] { none.whole().reshaped(INT64_MAX, 0); });
}

TEST_CASE("a divider agrees with division") {
  check_property(
      [] {
        const auto any_size = [] { return arbitrary(1, (INT64_MAX - 1) >> arbitrary(0, 61)); };
        const sw::index_t divisor = any_size(), limit = any_size();
        const sw::detail::divider divider(divisor);
        const sw::index_t multiple = limit / divisor * divisor;
        for (const sw::index_t dividend :
             {limit, multiple, std::max<sw::index_t>(multiple - 1, 0), INT64_MAX})
          if (divider.quotient(dividend) != dividend / divisor) return false;
        return true;
      },
      2000);
}
