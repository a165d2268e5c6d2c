#include <spanwise/launch_teams.hpp>

#include <cmath>

#include "tests/runtime/counting.hpp"

namespace {

using sw::index_t;

template <int Threads>
void check_sum_and_scan() {
  const sw::queue& q = test_queue();
  sw::array<int, 2> totals(q, 3, Threads), before(q, 3, Threads);
  sw::launch_teams(q, sw::threads<Threads>,
                   sw::args(sw::overwrite(sw::slices<0>(totals)),
                            sw::overwrite(sw::slices<0>(before)), sw::per_thread<int>()),
                   [](auto& team, auto, auto total_row, auto before_row, auto own) {
                     team.phase(sw::args(sw::overwrite(own)),
                                [](index_t r, int& value) { value = int(r) + 1; });
                     const int sum = team.sum(own);
                     const int scanned = team.exclusive_scan(own);
                     team.phase(sw::args(sw::overwrite(sw::elements(total_row)),
                                         sw::overwrite(sw::elements(before_row)), sw::read(own)),
                                [sum, scanned](auto, int& total, int& lower, int value) {
                                  total = sum == scanned ? sum : -1;
                                  lower = value;
                                });
                   });
  std::vector<int> expected(std::size_t{3} * Threads);
  for (int i = 0; i < 3 * Threads; ++i) expected[i] = i % Threads * (i % Threads + 1) / 2;
  CHECK(to_vector(before) == expected);
  CHECK(to_vector(totals) == std::vector<int>(expected.size(), Threads * (Threads + 1) / 2));
}

/// Reverses `bytes` bytes through scratch of that size.
std::vector<unsigned char> reverse_through_scratch(index_t bytes) {
  std::vector<unsigned char> out(static_cast<std::size_t>(bytes));
  sw::launch_teams(
      test_queue(), sw::threads<128>,
      sw::args(sw::overwrite(sw::chunks(out, bytes)), sw::scratch<unsigned char>(bytes)),
      [](auto& team, auto, auto chunk, auto shared) {
        team.phase(sw::args(sw::overwrite(sw::elements(shared))),
                   [](index_t i, unsigned char& byte) { byte = i % 251; });
        team.phase(
            sw::args(sw::overwrite(sw::elements(chunk)), sw::read(shared)),
            [](index_t i, unsigned char& byte, auto all) { byte = all(all.size() - 1 - i); });
      });
  return out;
}

}  // namespace

TEST_CASE("a tiled matrix product matches a plain loop") {
  constexpr index_t m = 37, k = 45, n = 19, tile = 8;
  const std::vector<double> a = varied_values(m * k, 1), b = varied_values(k * n, 2);
  std::vector<double> c(m * n), expected(m * n);
  for (index_t i = 0; i < m * n; ++i)
    for (index_t l = 0; l < k; ++l)
      expected[i] = std::fma(a[i / n * k + l], b[l * n + i % n], expected[i]);

  sw::launch_teams(test_queue(), sw::threads<tile, tile>,
                   sw::args(sw::overwrite(sw::tiles(sw::view(c.data(), m, n), {tile, tile})),
                            sw::read(sw::view(a.data(), m, k)), sw::read(sw::view(b.data(), k, n)),
                            sw::scratch<double, tile, tile>(), sw::scratch<double, tile, tile>(),
                            sw::per_thread<double>()),
                   [](auto& team, auto at, auto out, auto left, auto right, auto left_tile,
                      auto right_tile, auto sum) {
                     for (index_t first = 0; first < k; first += tile) {
                       team.stage(left_tile, left, {at[0] * tile, first});
                       team.stage(right_tile, right, {first, at[1] * tile});
                       team.phase(
                           sw::args(sw::update(sum), sw::read(left_tile), sw::read(right_tile)),
                           [](auto place, double& total, auto x, auto y) {
                             for (int l = 0; l < tile; ++l)
                               total = std::fma(x(place[0], l), y(l, place[1]), total);
                           });
                     }
                     team.phase(sw::args(sw::overwrite(sw::elements(out)), sw::read(sum)),
                                [](auto, double& value, double total) { value = total; });
                   });
  CHECK(c == expected);
}

TEST_CASE("a staged tile has its halo, and a given value beyond the edges") {
  const std::vector<double> in = varied_values(100);
  std::vector<double> out(100), expected(100);
  for (int i = 0; i < 100; ++i) expected[i] = (i < 2 ? 9 : in[i - 2]) - (i == 99 ? 9 : in[i + 1]);
  const sw::queue q = fresh_queue();
  sw::launch_teams(
      q, sw::threads<8>,
      sw::args(sw::overwrite(sw::chunks(out, 16)), sw::read(in), sw::scratch<double, 19>()),
      [](auto& team, index_t number, auto chunk, auto all, auto tile) {
        team.stage(tile, all, 16 * number - 2, 9);
        team.phase(sw::args(sw::overwrite(sw::elements(chunk)), sw::read(tile)),
                   [](index_t i, double& to, auto near) { to = near(i) - near(i + 3); });
      });
  CHECK(out == expected);
  CHECK(q.counters().launches == 1);
  CHECK(q.counters().bytes_to_device == if_offloaded(1600));  // A phase could skip some of `out`.
}

TEST_CASE("a team of three axes wraps round a larger box, and scratch can be reshaped") {
  const sw::queue& q = test_queue();
  sw::array<index_t, 3> visits(q, 5, 4, 7);
  sw::array<index_t> last(q, 1);
  sw::launch_teams(
      q, sw::threads<2, 3, 4>,
      sw::args(sw::overwrite(sw::elements(last)),
               sw::overwrite(sw::chunks(visits.whole().flat(), 140)), sw::scratch<index_t>(140),
               sw::per_thread<index_t>()),
      [](auto& team, auto, auto last_value, auto out, auto shared, auto count) {
        team.phase(
            sw::args(sw::overwrite(sw::elements(shared.reshaped(5, 4, 7))), sw::update(count)),
            [](auto, index_t& visit, index_t& so_far) { visit = so_far++; });
        team.phase(sw::args(sw::overwrite(sw::elements(out)), sw::read(sw::elements(shared))),
                   [](auto, index_t& to, index_t from) { to = from; });
        team.phase(sw::args(sw::overwrite(sw::elements(last_value)), sw::read(shared)),
                   [](auto, index_t& to, auto from) { to = from(139); });
      });
  index_t so_far[2][3][4] = {};
  std::vector<index_t> expected(140);
  for (int i = 0; i < 140; ++i) expected[i] = so_far[i / 28 % 2][i / 7 % 4 % 3][i % 7 % 4]++;
  CHECK(to_vector(visits) == expected);
  CHECK(to_vector(last)[0] == expected.back());
}

TEST_CASE("scratch of one int, and of three chars and then a double") {
  std::array<double, 3> out{};
  sw::launch_teams(
      test_queue(), sw::threads<32>,
      sw::args(sw::overwrite(sw::chunks(out, 3)), sw::scratch<int, 1>(), sw::scratch<char>(3),
               sw::scratch<double, 1>()),
      [](auto& team, auto, auto chunk, auto one, auto chars, auto real) {
        team.phase(sw::args(sw::overwrite(sw::elements(one)), sw::overwrite(sw::elements(real))),
                   [](auto, int& whole, double& fraction) { whole = 7, fraction = 0.5; });
        team.phase(sw::args(sw::overwrite(sw::elements(chars))), [](auto, char& c) { c = 1; });
        team.phase(sw::args(sw::overwrite(sw::chunks(chunk, 3)), sw::read(one), sw::read(chars),
                            sw::read(real)),
                   [](auto, auto to, auto whole, auto text, auto fraction) {
                     to(0) = whole(0) + fraction(0);
                     to(1) = text(0) + text(1) + text(2);
                     to(2) = double(reinterpret_cast<std::uintptr_t>(fraction.data()) % 8);
                   });
      });
  CHECK(out == std::array{7.5, 3.0, 0.0});
}

TEST_CASE("exactly the advertised scratch works, and one byte more is refused") {
  const auto most = static_cast<index_t>(test_queue().device().max_scratch_bytes);
  std::vector<unsigned char> expected;
  for (index_t i = most - 1; i >= 0; --i) expected.push_back(i % 251);
  CHECK(reverse_through_scratch(most) == expected);
  check_error(sw::errc::invalid_argument, std::to_string(most + 1) + " bytes of scratch",
              [&] { reverse_through_scratch(most + 1); });
}

TEST_CASE("team sum and scan") {
  check_sum_and_scan<1>();
  check_sum_and_scan<3>();
  check_sum_and_scan<33>();
  check_sum_and_scan<127>();
}

TEST_CASE("a team's floating-point sum has the CPU's bits") {
  const std::vector<double> values = varied_values(index_t{50} * 200);
  const auto row_sums = [&](const sw::queue& q) {
    std::vector<double> sums(50);
    sw::launch_teams(q, sw::threads<200>,
                     sw::args(sw::overwrite(sw::elements(sums)), sw::read(sw::chunks(values, 200)),
                              sw::per_thread<double>()),
                     [](auto& team, auto, auto out, auto row, auto own) {
                       team.phase(sw::args(sw::read(sw::elements(row)), sw::overwrite(own)),
                                  [](auto, double in, double& value) { value = in; });
                       team.phase(sw::args(sw::overwrite(sw::elements(out))),
                                  [sum = team.sum(own)](auto, double& to) { to = sum; });
                     });
    return sums;
  };
  const std::vector<double> sums = row_sums(test_queue());
  CHECK(sums == row_sums(sw::queue(sw::backend::cpu)));
  double plain = 0;
  for (int i = 0; i < 200; ++i) plain += values[i];
  CHECK(sums[0] == doctest::Approx(plain).epsilon(1e-12));
}

TEST_CASE("a phase whose splits disagree is reported at the next wait") {
  const sw::queue& q = test_queue();
  sw::array<int> out(q, 5);
  sw::launch_teams(
      q, "uneven", sw::threads<4>, sw::args(sw::update(sw::chunks(out, 5)), sw::scratch<int, 4>()),
      [](auto& team, auto, auto chunk, auto shared) {
        team.phase(sw::args(sw::update(sw::elements(chunk)), sw::overwrite(sw::elements(shared))),
                   [](auto, int& first, int& second) { first = second = 1; });
      });
  check_error(sw::errc::kernel_failure, "uneven: item 0, argument 2: a phase's splits disagree",
              [&] { q.wait(); });
  out.overwrite_on_host();
  CHECK(to_vector(out) == std::vector<int>(5, 0));
}
