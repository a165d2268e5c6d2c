// Any offsets, indices and extents are refused, or give the results of a plain loop.
#include <algorithm>
#include <array>
#include <numeric>

#include <spanwise/array_list.hpp>
#include <spanwise/gemm.hpp>
#include <spanwise/index_sets.hpp>
#include <spanwise/reduce_by_key.hpp>
#include <spanwise/scatter_plan.hpp>
#include <spanwise/spmv.hpp>

#include "tests/fuzz/choices.hpp"

namespace {

namespace sw = spanwise;
using sw::index_t;
using numbers = std::vector<index_t>;

numbers some(choices& choose, std::size_t count, int lowest, int limit) {
  numbers entries(count);
  for (index_t& entry : entries) entry = choose.usually(lowest + choose.below(limit - lowest));
  return entries;
}

numbers counting(std::size_t count) {
  numbers entries(count);
  std::iota(entries.begin(), entries.end(), 1);
  return entries;
}

void sparse_product(choices& choose, const sw::queue& q) {
  numbers offsets(choose.below(6));
  index_t entries = 0;
  for (index_t& offset : offsets) offset = choose.usually(entries), entries += choose.below(40);
  const std::size_t length = offsets.empty() || choose.rarely() ? entries : offsets.back() & 255;
  const numbers columns = some(choose, length, 0, 9), values = counting(length), x = counting(9);
  numbers y(choose.rarely() ? 3 : std::max<std::size_t>(offsets.size(), 1) - 1);
  sw::spmv(q, sw::offset_list(q, offsets), columns, values, x, y);
  for (std::size_t row = 0; row < y.size(); ++row) {
    for (index_t i = offsets.at(row); i < offsets.at(row + 1); ++i)
      y[row] -= values.at(i) * x.at(columns.at(i));
    require(y[row] == 0, "spmv gives a plain loop's sums");
  }
}

void sums_by_key(choices& choose, const sw::queue& q) {
  const numbers keys = some(choose, choose.below(40), 0, 2), values = counting(keys.size());
  numbers distinct(choose.below(40)), sums(choose.below(40));
  const index_t runs = sw::reduce_by_key(q, keys, values, distinct, sums).size();
  index_t run = -1;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (i == 0 || keys[i] != keys[i - 1]) ++run;
    require(distinct.at(run) == keys[i], "each run has its key");
    sums.at(run) -= values[i];
  }
  require(runs == run + 1 && std::ranges::count(sums, 0) == std::ssize(sums),
          "each run has its sum");
}

void planned_scatter(choices& choose, const sw::queue& q) {
  const numbers table = some(choose, choose.below(16), -1, 6);
  numbers targets(choose.rarely() ? 5 : 6);
  const sw::scatter_plan<2> plan(q, table, choose.rarely() ? -choose.below(3) : 6);
  sw::launch(q, sw::args(sw::items(table.size() / 2), sw::add_into(targets, plan)),
             [](index_t i, auto& out) { out.add(0, 2 * i), out.add(1, 2 * i + 1); });
  for (index_t i = 0; i < std::ssize(table); ++i)
    if (table[i] != -1) targets.at(table[i]) -= i;
  require(std::ranges::count(targets, 0) == std::ssize(targets), "a plan adds each slot once");
}

void sets(choices& choose, const sw::queue& q) {
  std::vector<numbers> lists(choose.below(4));
  for (numbers& list : lists) list = some(choose, choose.below(4), 0, 30);
  numbers marks(30);
  sw::launch(
      q, sw::args(sw::update(sw::picked(marks, sw::index_sets(q, lists, choose.below(33) - 1)))),
      [](sw::pick_in_set at, index_t& mark) { mark += at.set + 1; });
  for (index_t set = 0; set < std::ssize(lists); ++set)
    for (const index_t entry : lists[set])
      require(std::exchange(marks.at(entry), 0) == set + 1, "an index is in one set");
  require(std::ranges::count(marks, 0) == 30, "no other element is picked");
}

void listed_products(choices& choose, const sw::queue& q) {
  std::array<std::vector<sw::point<2>>, 3> shapes;
  for (int count = choose.below(4); count > 0; --count) {
    const index_t m = choose.below(20), k = choose.below(20), n = choose.below(20);
    // A size that is wild but valid would take too much memory.
    const auto nearly = [&](index_t size) { return choose.rarely() ? choose.below(5) - 2 : size; };
    shapes[0].push_back({nearly(m), k});
    shapes[1].push_back({nearly(k), n});
    if (!choose.rarely()) shapes[2].push_back({m, nearly(n)});
  }
  sw::array_list<float, 2> a(q, shapes[0]), b(q, shapes[1]), c(q, shapes[2]);
  for (auto* ones : {&a, &b})
    for (index_t i = 0; i < ones->size(); ++i)
      std::ranges::fill(std::span<float>(ones->update_on_host(i).flat()), 1.0F);
  sw::gemm(q, a, b, c);
  for (index_t i = 0; i < c.size(); ++i)
    for (const float element : std::span<const float>(c.read_on_host(i).flat()))
      require(element == static_cast<float>(shapes[0].at(i)[1]), "each product is its own");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const std::array queues{sw::queue(sw::backend::cpu), sw::queue()};
  constexpr std::array trials{sparse_product, sums_by_key, planned_scatter, sets, listed_products};
  choices choose(data, size);
  const sw::queue& q = queues.at(choose.below(2));
  try {
    choose.PickValueInArray(trials)(choose, q);
  } catch (const sw::error& refusal) {
    require(refusal.code() <= sw::errc::overflow || refusal.code() == sw::errc::kernel_failure,
            refusal.what());
  }
  q.wait();
  return 0;
}
