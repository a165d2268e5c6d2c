// Fails each allocation, copy, launch and kernel of a mixed workload in turn.
#include <spanwise/spanwise.hpp>

#include "tests/failure/scarce_heap.hpp"
#include "tests/support/environment.hpp"
#include "tests/support/testing.hpp"

namespace {

// Temporaries of this many values outgrow what a queue keeps at hand.
constexpr sw::index_t side = 384, length = side * side;

sw::queue queue_like(const sw::queue& other) {
  return sw::queue(other.device().kind, other.device().number);
}

sw::queue queue_that_fails(const std::string& how) {
  const scoped_variable fake("SPANWISE_FAKE_FAILURE", how);
  return queue_like(test_queue());
}

/// What the workload only reads: one array that is current on each side, and one on both.
struct inputs {
  explicit inputs(const sw::queue& q)
      : on_host(sw::to_array(q, values)), on_device(q, length), on_both(sw::to_array(q, values)) {
    sw::copy(q, on_both, on_device);
  }

  bool are_intact(const sw::queue& q) const {
    std::vector<double> through_device(length);
    for (const sw::array<double>* one : {&on_host, &on_device, &on_both}) {
      sw::copy(q, *one, through_device);
      if (through_device != values || to_vector(*one) != values) return false;
    }
    return true;
  }

  static inline const std::vector<double> values = varied_values(length);
  sw::array<double> on_host, on_device, on_both;
};

/// Uses every way to move memory and every kind of temporary. Each step adds to the result.
std::vector<double> mixed_workload(const sw::queue& q, const inputs& given) {
  sw::array<double> work = sw::to_array(q, inputs::values);
  const auto matrix = work.whole().reshaped(side, side);
  sw::copy(q, given.on_device.whole().reshaped(side, side).part({0, 9}, {0, 9}),
           matrix.part({5, 14}, {7, 16}));

  std::vector<double> results(16), spaced(2 * length, 0.5);
  const auto gapped = sw::view(spaced.data(), 2 * length).every(2);
  sw::launch(q,
             sw::args(sw::update(sw::elements(gapped)), sw::read(sw::elements(given.on_host)),
                      sw::reduce(sw::sum, results[0])),
             [](auto, double& out, double in, auto total) { total += out *= in; });
  sw::exclusive_scan(q, gapped, work, sw::sum, results[1]);
  sw::sort(q, work);

  sw::array<double> bins(q, 7), kept(q, length);
  sw::index_t count = 0;
  sw::launch(q,
             sw::args(sw::read(sw::elements(given.on_both)),
                      sw::add_into(bins, sw::fixed_point{20}), sw::append(kept, 1, count)),
             [](sw::index_t i, double in, auto sums, auto positives) {
               sums.add(i % 7, in);
               if (in > 0) positives.push(in);
             });
  sw::resize(q, kept, count);
  const sw::index_list chosen(q, std::vector<int>{4, 0, 6}, 7);
  sw::copy(q, kept.part({0, 3}), bins.part({1, 4}));
  sw::launch(q, sw::args(sw::update(sw::picked(bins, chosen))), [](auto, double& x) { x = -x; });

  {
    sw::mirror product(q, sw::view(&results[2], 2, 3));
    const sw::recording step(q, [&] {
      sw::gemm(q, matrix.part({0, 2}, sw::all), matrix.part(sw::all, {0, 3}), product, {.beta = 1});
    });
    step.replay();
    step.replay();
  }
  sw::copy(q, bins, std::span(results).last(7));
  results[8] = work.read_on_host()(length / 2);
  return results;
}

std::size_t bytes_in_use(const sw::queue& q) { return q.memory().bytes_in_use; }

}  // namespace

TEST_CASE("whichever allocation, copy, launch or kernel fails, only that call's work is lost") {
  const sw::queue& healthy = test_queue();
  const std::size_t used_before = bytes_in_use(healthy);
  const sw::queue counted = queue_like(healthy);
  const std::vector<double> wanted = mixed_workload(counted, inputs(healthy));

  for (const std::string kind : {"allocation", "copy", "launch", "kernel"}) {
    std::int64_t failures = 0;
    for (bool failed = true; failed; failures += failed ? 1 : 0) {
      const std::string fake = kind + ":" + std::to_string(failures + 1);
      INFO(fake);
      const sw::queue q = queue_that_fails(fake);
      const inputs given(healthy);
      failed = false;
      try {
        CHECK(mixed_workload(q, given) == wanted);
      } catch (const sw::error& failure) {
        failed = true;
        CHECK(failure.code() ==
              (kind == "allocation" ? sw::errc::out_of_memory : sw::errc::device_failure));
        CHECK(std::string(failure.what()).find("SPANWISE_FAKE_FAILURE") != std::string::npos);
      }
      CHECK(given.are_intact(healthy));
      if (failed) CHECK(mixed_workload(q, given) == wanted);
    }
    // A failure that no call reported would end the loop early.
    INFO(kind, " failed in ", failures, " places");
    if (kind == "launch" || kind == "kernel") CHECK(failures == counted.counters().launches);
    CHECK(failures >= (kind == "copy" && healthy.device().kind == sw::backend::cpu ? 1 : 8));
    CHECK(bytes_in_use(healthy) == used_before);
  }
}

TEST_CASE("whichever allocation on the host's heap fails, only that call's work is lost") {
  const sw::queue healthy(sw::backend::cpu);  // libomptarget cannot survive a failing `new`.
  if (test_queue().device().kind != sw::backend::cpu) return skip_because("it is for the CPU");
  const std::size_t used_before = bytes_in_use(healthy);
  const std::vector<double> wanted = mixed_workload(healthy, inputs(healthy));

  long number = 1;
  for (bool failed = true; failed; ++number) {
    INFO("allocation ", number);
    const inputs given(healthy);
    std::vector<double> results;
    bool ran_out = false;
    fail_allocation_number(number);
    try {
      results = mixed_workload(queue_like(healthy), given);
    } catch (const std::bad_alloc&) {
      ran_out = true;
    } catch (const sw::error& failure) {
      ran_out = failure.code() == sw::errc::out_of_memory;
    }
    failed = !fail_allocation_number(0);
    // The pool may free what it keeps and try again.
    CHECK((results == wanted || (failed && ran_out)));
    CHECK(given.are_intact(healthy));
  }
  CHECK(number > 50);
  CHECK(bytes_in_use(healthy) == used_before);
}

TEST_CASE("after a call that fails halfway, the host and the device agree on its outputs") {
  const sw::queue q = queue_that_fails("launch:2");
  sw::array<double> counts = sw::to_array(q, std::vector<double>(5, 1)), sums(q, 1);
  check_error(sw::errc::device_failure, "cannot start", [&] {
    sw::launch(q,
               sw::args(sw::update(sw::elements(counts)), sw::add_into(sums, sw::fixed_point{8})),
               [](auto, double& count, auto total) { total.add(0, ++count); });
  });
  std::vector<double> on_device(5);
  sw::copy(q, counts, on_device);
  CHECK(on_device == to_vector(counts));
  sw::array<double> later(q, 1);
  sw::launch(q, sw::args(sw::items(1), sw::add_into(later, sw::fixed_point{8})),
             [](auto, auto total) { total.add(0, 2); });
  CHECK(to_vector(later)[0] == 2);  // The first call's addends are gone.
}

TEST_CASE("a fault that the device reports at a wait names the kernels that it may have been") {
  const sw::queue q = queue_that_fails("kernel:3");
  sw::array<int> values(q, 10);
  const auto run = [&](const std::string& name) {
    sw::launch(q, name, sw::args(sw::update(sw::elements(values))), [](auto, int& x) { ++x; });
  };
  run("innocent");
  q.wait();
  for (const char* name : {"drift", "kick", "drift"}) run(name);
  check_error(sw::errc::device_failure, "launched since the last wait: drift, kick",
              [&] { q.wait(); });

  const sw::queue busy = queue_that_fails("kernel:1");
  for (int i = 0; i < 70; ++i) sw::fill(busy, values, i);
  check_error(sw::errc::device_failure, "wait: 6 earlier ones, fill", [&] { busy.wait(); });
}
