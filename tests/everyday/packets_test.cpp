// Launches large enough for a GPU's threads to take several items each.
#include <spanwise/copy.hpp>

#include "tests/support/testing.hpp"

namespace {

using sw::index_t;

constexpr index_t many_items = sw::detail::items_that_fill_a_gpu;

/// Only a GPU and its model have the paths in question.
int trials_of_packets() { return sw::detail::builds_for_gpu || full_tests() ? 6 : 1; }

template <class Number, int Count>
struct numbers {
  Number values[Count];

  static numbers numbered(index_t code) {
    numbers result{};
    for (int i = 0; i < Count; ++i) result.values[i] = static_cast<Number>((code * 7 + i) % 113);
    return result;
  }
  bool operator==(const numbers&) const = default;
};

template <class T>
std::vector<T> numbered(index_t count, index_t first) {
  std::vector<T> all(count);
  for (index_t i = 0; i < count; ++i) all[i] = T::numbered(first + i);
  return all;
}

/// The output starts anywhere, and the input at the same place, at another, or with gaps.
template <class Out, class In>
bool updates_a_line_rightly() {
  const sw::queue& q = test_queue();
  const index_t count = many_items + arbitrary(0, 600), to = arbitrary(0, 17);
  const index_t from = arbitrary(0, 1) == 0 ? to : arbitrary(0, 17), step = arbitrary(3, 6) / 3;
  std::vector<Out> expected = numbered<Out>(to + count + 17, 0);
  const std::vector<In> given = numbered<In>(from + count * step, 5);
  auto out = sw::to_array(q, expected);
  const auto in = sw::to_array(q, given);
  const auto body = [](index_t i, Out& target, const In& source) {
    if (source.values[0] > 20) target.values[0] += source.values[0] + static_cast<int>(i % 5);
  };
  sw::launch(q,
             sw::args(sw::update(sw::elements(out.part({to, to + count}))),
                      sw::read(sw::elements(in.part({from, in.size()}).every(step)))),
             body);
  for (index_t i = 0; i < count; ++i) body(i, expected[to + i], given[from + i * step]);
  return to_vector(out) == expected;
}

/// Into a box that may have gaps, from one that is transposed.
template <class T>
bool transposes_rightly() {
  const sw::queue& q = test_queue();
  const index_t rows = 128 + arbitrary(-9, 9), middle = arbitrary(1, 3), gap = arbitrary(0, 1);
  const index_t columns = many_items / rows + arbitrary(110, 128);
  const std::vector<T> given = numbered<T>(rows * middle * columns, 1);
  const auto in = sw::to_array(q, given);
  sw::array<T, 3> out(q, rows, middle, columns + gap);
  sw::copy(q, in.whole().reshaped(columns, middle, rows).transposed(),
           out.part(sw::all, sw::all, {gap, columns + gap}));
  std::vector<T> expected(out.size());
  for (index_t i = 0; i < rows * middle; ++i)
    for (index_t k = 0; k < columns; ++k)
      expected[i * (columns + gap) + gap + k] =
          given[(k * middle + i % middle) * rows + i / middle];
  return to_vector(out) == expected;
}

template <class Real>
bool runs_a_stencil_rightly() {
  const index_t planes = arbitrary(13, 18), rows = arbitrary(22, 25);
  const index_t columns = many_items / (planes * rows) + arbitrary(60, 64), plane = rows * columns;
  const std::vector<double> varied = varied_values((planes + 1) * plane);
  const std::vector<Real> given(varied.begin(), varied.end());
  std::vector<Real> sums(planes * plane, 1), larger(sums.size(), 3);
  const auto each = [&](std::vector<Real>& all) {
    return sw::elements(sw::view(all.data(), planes, rows, columns));
  };
  sw::launch(test_queue(),
             sw::args(sw::update(each(sums)), sw::overwrite(each(larger)),
                      sw::read(sw::view(given.data(), planes + 1, rows, columns))),
             [](auto at, Real& sum, Real& positive, auto u) {
               const sw::view<const Real, 3, sw::layout_stride> strided = u;
               sum += u.part({1, u.extent(0)}, sw::all, sw::all)[at] - strided[at];
               if (u[at] > 0) positive = u[at];
             });
  for (std::size_t i = 0; i < sums.size(); ++i)
    if (sums[i] != 1 + (given[i + plane] - given[i]) || larger[i] != (given[i] > 0 ? given[i] : 3))
      return false;
  return true;
}

}  // namespace

TEST_CASE("small elements and structs are updated at any offsets") {
  using byte = numbers<unsigned char, 1>;
  check_property(updates_a_line_rightly<byte, byte>, trials_of_packets());
  check_property(updates_a_line_rightly<numbers<float, 1>, numbers<short, 1>>, trials_of_packets());
  check_property(updates_a_line_rightly<numbers<unsigned char, 3>, byte>, trials_of_packets());
  check_property(updates_a_line_rightly<numbers<double, 7>, byte>, trials_of_packets());
}

TEST_CASE("a copy between layouts keeps every position") {
  check_property(transposes_rightly<numbers<short, 1>>, trials_of_packets());
  check_property(transposes_rightly<numbers<double, 1>>, trials_of_packets());
}

TEST_CASE("a large stencil runs each item once") {
  check_property(runs_a_stencil_rightly<double>, trials_of_packets());
  check_property(runs_a_stencil_rightly<float>, trials_of_packets());
}

TEST_CASE("the items of a dense box know their positions, and may leave an element alone") {
  const auto is_right = [] {
    const index_t rows = arbitrary(3, 9), columns = many_items / (5 * rows) + arbitrary(1, 9);
    const auto code = [](const sw::point<3>& at) {
      return static_cast<short>(at[0] + 7 * at[1] + at[2] % 301);
    };
    sw::array<short, 3, sw::layout_left> box(test_queue(), 5, rows, columns);
    const std::vector<float> given(box.size(), 2);
    sw::launch(test_queue(),
               sw::args(sw::overwrite(sw::elements(box)), sw::read(sw::elements(given))),
               [code](auto at, short& out, float in) {
                 if (at[0] != 2) out = static_cast<short>(code(at) + static_cast<int>(in));
               });
    const std::vector<short> found = to_vector(box);
    for (index_t i = 0; i < box.size(); ++i)
      if (found[i] != (i % 5 == 2 ? 0 : code({i % 5, i / 5 % rows, i / 5 / rows}) + 2))
        return false;
    return true;
  };
  check_property(is_right, trials_of_packets());
}
