// What a body leaves unwritten keeps its value, and what it plainly replaces is not sent.
#include <spanwise/copy.hpp>
#include <spanwise/fuse.hpp>
#include <spanwise/item_resources.hpp>
#include <spanwise/launch_teams.hpp>

#include "tests/runtime/counting.hpp"

namespace {

struct particle {
  double mass;
  int kind;
};

/// Leaves other values in the memory that the next array of this size is likely to get.
void dirty_the_pool(const sw::queue& q, sw::index_t size) {
  sw::array<double> earlier(q, size);
  sw::fill(q, earlier, 42.0);
}

template <class Use>
struct with_stride {
  Use use;

  void operator()(sw::index_t, double& out, auto own) const {
    out = use(own) + static_cast<double>(own.stride(0));
  }
};

inline double total_of(const double* values, int count) {
  double total = 0;
  for (int i = 0; i < count; ++i) total += values[i];
  return total;
}

}  // namespace

TEST_CASE("what an overwrite skips or reads has its old value") {
  const sw::queue& q = test_queue();
  for (const sw::index_t n : {3, 1001}) {
    std::vector<double> v(n, 7.0);
    const auto each = sw::args(sw::overwrite(sw::elements(v)));
    sw::launch(q, each, [](sw::index_t i, double& x) {
      if (i == 1) x = 1;
    });
    sw::launch(q, each, [](auto, double& x) { x = x > 5 ? 9 : 2; });
    sw::launch(q, sw::args(sw::overwrite(sw::chunks(v, 2))), [](auto, auto pair) { pair(0) += 1; });
    CHECK(std::vector(v.begin(), v.begin() + 3) == std::vector<double>{10, 2, 10});

    std::vector<particle> particles(n, {1, 2});
    sw::launch(q, sw::args(sw::overwrite(sw::elements(particles))),
               [](auto, particle& one) { one.mass = 0; });
    CHECK(particles.back().kind == 2);

    dirty_the_pool(q, n);
    sw::array<double> fresh(q, n);
    sw::launch(q, sw::args(sw::overwrite(sw::elements(fresh))), [](auto, double& x) { x += 3; });
    CHECK(to_vector(fresh) == std::vector<double>(n, 3));
    fresh.overwrite_on_host()(0) = 1;
    sw::fill(q, fresh.part({2, 3}), 5.0);
    fresh.overwrite_on_host()(1) = 4;
    CHECK(to_vector(fresh)[2] == 5);

    dirty_the_pool(q, n);
    CHECK(sw::array<double>(q, n).overwrite_on_host()(n - 1) == 0);
  }
}

TEST_CASE("fused bodies and teams keep what they skip too") {
  const sw::queue& q = test_queue();
  std::vector<double> v(100, 7.0), copied(100);
  const auto skip =
      sw::kernel(sw::args(sw::overwrite(sw::elements(v))), [](sw::index_t i, double& x) {
        if (i % 2 == 0) x = 1;
      });
  const auto copy =
      sw::kernel(sw::args(sw::overwrite(sw::elements(copied)), sw::read(sw::elements(v))),
                 [](auto, double& out, double in) { out = in; });
  sw::launch(q, sw::fuse(skip, copy));
  CHECK(v[99] == 7);
  CHECK(copied[98] + copied[99] == 8);

  sw::launch_teams(
      q, sw::threads<8>, sw::args(sw::overwrite(sw::chunks(v, 10)), sw::scratch<double, 3>()),
      [](auto& team, auto, auto out, auto shared) {
        team.phase(sw::args(sw::update(sw::elements(shared))), [](auto, double& x) { x += 2; });
        team.phase(
            sw::args(sw::overwrite(sw::elements(out.part({0, 3}))), sw::read(sw::elements(shared))),
            [](auto, double& x, double own) { x = own; });
      });
  CHECK(v[92] == 2);
  CHECK(v[93] == 7);
}

TEST_CASE("a body that plainly sets its whole element costs no upload") {
  const sw::queue q = fresh_queue();
  std::vector<double> v(1000, 7.0);
  std::vector<particle> particles(1000, {1, 2});
  sw::launch(q, sw::args(sw::overwrite(sw::elements(v)), sw::overwrite(sw::elements(particles))),
             [](sw::index_t i, double& x, particle& one) {
               x = 0;
               for (sw::index_t k = 0; k < i % 5; ++k) x += 1;
               one.mass = x;
               one.kind = i < 10 ? 1 : 0;
             });
  CHECK(particles[999].mass == 4);
  CHECK(q.counters().bytes_to_device == 0);
  // Each argument is judged by itself.
  sw::launch(q, sw::args(sw::overwrite(sw::elements(v)), sw::overwrite(sw::elements(particles))),
             [](auto, double& x, particle& one) { one = {x, 0}, x = 0; });
  CHECK(particles[999].mass == 4);
  CHECK(q.counters().bytes_to_device == if_offloaded(8000));
}

TEST_CASE("a workspace starts as zeros, and its values are adjacent for a pointer") {
  const sw::queue& q = test_queue();
  std::vector<double> out(1000);
  for (int round = 0; round < 2; ++round)
    sw::launch(q, sw::args(sw::overwrite(sw::elements(out)), sw::workspace<double>(5)),
               [](sw::index_t i, double& x, auto own) {
                 for (int k = 0; k < 5; ++k) own(k) += static_cast<double>(i);
                 x = total_of(own.data(), 5) + total_of(&own(1), 2);
               });
  for (std::size_t i = 0; i < out.size(); ++i) CHECK(out[i] == 7.0 * static_cast<double>(i));
}

TEST_CASE("a device interleaves a workspace only for a body that just indexes it") {
  const sw::queue& q = test_queue();
  const auto stride_for = [&](auto use) {
    std::vector<double> strides(100);
    sw::launch(q, sw::args(sw::overwrite(sw::elements(strides)), sw::workspace<double>(40)),
               with_stride<decltype(use)>{use});
    return strides[99];
  };
  const auto by_index = [](auto own) {
    for (sw::index_t k = 1; k < own.size(); ++k) own(k) += own(k - 1);
    return own(39);
  };
  CHECK(stride_for(by_index) == (q.device().kind == sw::backend::cpu ? 1 : 100));
  CHECK(stride_for([](auto own) { return own.data()[2]; }) == 1);
  CHECK(stride_for([](auto own) { return own.data()[30]; }) == 1);
  CHECK(stride_for([](auto own) { return own.data()[30] = 0; }) == 1);
  CHECK(stride_for([](auto own) { return (&own(20))[-3] = 0; }) == 1);
  CHECK(stride_for([](auto own) { return own.reshaped(5, 8)(1, 1); }) == 1);
  CHECK(stride_for([](auto own) { return total_of(&own(0), static_cast<int>(own.size())); }) == 1);
}
