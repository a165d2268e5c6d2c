// Heat flow in a unit square with cold edges, checked against the analytic solution.
// Usage: spanwise-heat [CELLS [PICTURE.ppm]]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <numbers>

#include <spanwise/reduce.hpp>

#include "examples/apps/command_line.hpp"

namespace sw = spanwise;

namespace {

using field = sw::array<double, 2>;

constexpr double pi = std::numbers::pi, end_time = 0.002;

/// A sum of waves, each of which keeps its shape and decays.
struct solution {
  struct wave {
    double amplitude, across, down;  ///< The last two are wave numbers.

    double rate() const { return across * across + down * down; }
  };

  double operator()(double x, double y, double time) const {
    double sum = 0;
    for (const wave& w : waves)
      sum +=
          w.amplitude * std::sin(w.across * x) * std::sin(w.down * y) * std::exp(-w.rate() * time);
    return sum;
  }

  /// The scheme's truncation errors in space and in time, added up over the run.
  double error_bound(double h, double dt) const {
    double sum = 0;
    for (const wave& w : waves)
      sum += w.amplitude * end_time *
             ((std::pow(w.across, 4) + std::pow(w.down, 4)) * h * h / 12 +
              w.rate() * w.rate() * dt / 2);
    return sum;
  }

  wave waves[3] = {{0.5, pi, pi}, {0.7, 3 * pi, 2 * pi}, {0.9, 2 * pi, 5 * pi}};
};

/// One explicit step. `ratio` is dt / h^2.
void diffuse(const sw::queue& q, double ratio, const field& u, field& next) {
  const sw::index_t n = u.extent(0) - 1;
  sw::launch(q, sw::args(sw::overwrite(sw::elements(next.part({1, n}, {1, n}))), sw::read(u)),
             [ratio](auto at, double& out, auto in) {
               const auto [i, j] = at + 1;
               const double around = in(i - 1, j) + in(i + 1, j) + in(i, j - 1) + in(i, j + 1);
               out = in(i, j) + ratio * (around - 4 * in(i, j));
             });
}

/// Red is warm and blue is cold.
void write_picture(const std::string& path, sw::view<const double, 2> u) {
  std::ofstream file(path, std::ios::binary);
  file << "P6\n" << u.extent(1) << ' ' << u.extent(0) << "\n255\n";
  for (const double value : std::span(u.data(), u.size())) {
    const double warm = std::clamp(value, 0.0, 1.0), cold = std::clamp(-value, 0.0, 1.0);
    for (const double dark : {0.3 * warm + cold, 0.9 * warm + 0.7 * cold, warm + 0.3 * cold})
      file.put(static_cast<char>(std::lround(255 * (1 - dark))));
  }
  file.close();
  if (!file) throw std::runtime_error("cannot write the picture '" + path + "'");
}

int run(const std::vector<std::string>& words) {
  const sw::index_t n = words.empty() ? 256 : whole_number("CELLS", words[0], 16, 1 << 16);
  const std::string picture = words.size() < 2 ? "heat.ppm" : words[1];
  const double h = 1.0 / static_cast<double>(n);
  const double steps = std::ceil(end_time / (0.2 * h * h)),
               dt = end_time / steps;  // Stable to 1/4.

  const sw::queue q;
  const solution exact;
  field u(q, n + 1, n + 1), next(q, n + 1, n + 1);  // Their edges stay zero.
  sw::launch(
      q, sw::args(sw::overwrite(sw::elements(u.part({1, n}, {1, n})))),
      [exact, h](auto at, double& out) { out = exact((at[1] + 1) * h, (at[0] + 1) * h, 0); });

  q.wait();
  const auto start = std::chrono::steady_clock::now();
  for (auto left = static_cast<sw::index_t>(steps); left > 0; --left) {
    diffuse(q, dt / (h * h), u, next);
    std::swap(u, next);
  }
  q.wait();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  double error = 0;
  sw::launch(q, sw::args(sw::read(sw::elements(u)), sw::reduce(sw::maximum, error)),
             [exact, h](auto at, double value, auto worst) {
               worst.add(std::abs(value - exact(at[1] * h, at[0] * h, end_time)));
             });
  write_picture(picture, u.read_on_host());

  const double bound = exact.error_bound(h, dt);
  std::printf("%.0f steps on %s in %.3f s; wrote %s\n", steps, q.device().name.c_str(),
              took.count(), picture.c_str());
  std::printf("largest error %.3e, bound %.3e\n", error, bound);
  return error <= bound ? 0 : 1;
}

}  // namespace

int main(int count, char** words) {
  return run_with_arguments(run, count, words, 2, "spanwise-heat [CELLS [PICTURE.ppm]]");
}
