// Wraps a splitter of one's own as a safe, reusable split: the rows of a packed lower triangle.
#include <cstdio>
#include <stdexcept>
#include <string>

#include <spanwise/launch.hpp>
#include <spanwise/unsafe_split.hpp>

namespace sw = spanwise;

struct triangle_splitter {
  sw::index_t rows;

  sw::index_t count() const { return rows; }
  auto chunk(auto whole, sw::index_t row) const {
    const sw::index_t first = row * (row + 1) / 2;
    return whole.part({first, first + row + 1});
  }
};

/// Item i gets the i + 1 elements of row i.
auto triangle_rows(auto& packed, sw::index_t rows) {
  if (rows < 0 || rows > 1'000'000'000 || packed.size() != rows * (rows + 1) / 2)
    throw std::invalid_argument(std::to_string(packed.size()) + " elements are not a triangle of " +
                                std::to_string(rows) + " rows");
  // Sound: each row starts where the one before it ends, and the last ends with the array.
  return sw::unsafe_split(packed, triangle_splitter{rows});
}

int main() {
  const sw::queue q;
  constexpr sw::index_t rows = 30;
  sw::array<sw::index_t> pascal(q, rows * (rows + 1) / 2);

  sw::launch(q, sw::args(sw::overwrite(triangle_rows(pascal, rows))), [](sw::index_t n, auto row) {
    row(0) = 1;
    for (sw::index_t k = 1; k <= n; ++k) row(k) = row(k - 1) * (n - k + 1) / k;
  });

  // Row n of Pascal's triangle sums to 2^n.
  sw::index_t total = 0;
  for (const sw::index_t value : std::span<const sw::index_t>(pascal.read_on_host()))
    total += value;
  std::printf("%lld in %lld rows\n", static_cast<long long>(total), static_cast<long long>(rows));
  return total == (sw::index_t{1} << rows) - 1 ? 0 : 1;
}
