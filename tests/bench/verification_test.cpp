// The benchmark's verdict is worth something only if a wrong kernel fails it.

#include <chrono>
#include <cmath>
#include <limits>
#include <stdexcept>
#include <thread>
#include <utility>
#include <vector>

#include "bench/suite/implementation.hpp"
#include "tests/bench/harness.hpp"

namespace bench {
namespace {

// While it lives, a host variant calls `spoil(data, number of the rep since it was prepared)`
// after each rep.
class sabotage {
 public:
  sabotage(const char* kernel_name, const char* variant,
           const std::function<void(workspace&, int)>& spoil)
      : victim_(const_cast<implementation&>(host_implementation(kernel_name, variant))),
        honest_(victim_.prepare) {
    victim_.prepare = [honest = honest_, spoil](const dataset& initial, bool on_device) {
      trial ready = honest(initial, on_device);
      ready.run = [run = ready.run, data = ready.data.get(), spoil, reps = 0]() mutable {
        run();
        spoil(*data, ++reps);
      };
      return ready;
    };
  }
  ~sabotage() { victim_.prepare = honest_; }
  sabotage(const sabotage&) = delete;
  sabotage& operator=(const sabotage&) = delete;

 private:
  implementation& victim_;
  decltype(implementation::prepare) honest_;
};

// While it lives, a host variant claims to have threads of its own.
class own_threads {
 public:
  own_threads(const char* kernel_name, const char* variant)
      : method_(const_cast<implementation&>(host_implementation(kernel_name, variant))) {
    method_.threads = thread_pool::vendor;
  }
  ~own_threads() { method_.threads = thread_pool::openmp; }
  own_threads(const own_threads&) = delete;
  own_threads& operator=(const own_threads&) = delete;

 private:
  implementation& method_;
};

double* pointer_to(workspace& data, const char* name) {
  return dynamic_cast<pointer_workspace&>(data).pointer(name);
}

void check_caught(const char* kernel_name, const char* size, const char* message) {
  const program_run run({"-k", kernel_name, "--size", size, "--checkrun", "3", "-v", "Base_Seq",
                         "Base_OpenMP", "--json", "DIR/out.json"});
  INFO(run.log);
  CHECK(run.status == wrong_result);
  CHECK(has(run.log, "Base_OpenMP-default failed"));
  CHECK(has(run.log, message));
  CHECK(has(run.out, "FAILED"));
  CHECK(has(run.file("out.json"), R"("verified": false)"));
  CHECK(has(run.file("out.json"), R"("verified": true)"));
}

TEST_CASE("one slightly wrong element fails the run") {
  const sabotage fault("Stream_TRIAD", "Base_OpenMP",
                       [](workspace& data, int) { pointer_to(data, "a")[499] *= 1 + 1e-12; });
  check_caught("TRIAD", "500", "after one rep, a[499] is");
}

TEST_CASE("a NaN that appears only in the timed reps fails the run") {
  const sabotage fault("Stream_ADD", "Base_OpenMP", [](workspace& data, int reps) {
    if (reps > 1) pointer_to(data, "c")[7] = std::numeric_limits<double>::quiet_NaN();
  });
  check_caught("ADD", "500", "after the timed reps, c[7] is nan");
}

TEST_CASE("an update that is lost in a later rep fails the run") {
  const sabotage fault("Basic_DAXPY", "Base_OpenMP", [](workspace& data, int reps) {
    if (reps == 3) pointer_to(data, "y")[7] = 0;
  });
  check_caught("DAXPY", "500", "but that of Base_Seq is");
}

TEST_CASE("a sum that drops one term fails the run") {
  const sabotage fault("Algorithm_REDUCE_SUM", "Base_OpenMP",
                       [](workspace& data, int) { *data.result("sum") -= 0.2; });
  check_caught("REDUCE_SUM", "1e6", "sum[0] is");
}

TEST_CASE("verification by samples reaches the last corner") {
  const sabotage fault("Basic_MAT_MAT_SHARED", "Base_OpenMP",
                       [](workspace& data, int) { pointer_to(data, "c")[260 * 260 - 1] = 259; });
  check_caught("MAT_MAT_SHARED", "67600", "c[67599] is 259 but should be 260");
}

TEST_CASE("an error in one variant keeps the others' results") {
  const sabotage fault("Stream_MUL", "Base_OpenMP",
                       [](workspace&, int) { throw std::runtime_error("device lost"); });
  check_caught("MUL", "500", "device lost");
}

// A rep this slow is a batch by itself, so any more in one turn are a warm-up.
void outlast_a_batch() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

TEST_CASE("after a variant with threads of its own, the next warms up and keeps its checksum") {
  std::vector<int> reps_by_turn;
  bool has_turn = false;
  const sabotage rival("Basic_DAXPY", "Base_Seq", [&](workspace&, int) { has_turn = false; });
  const sabotage next("Basic_DAXPY", "Base_OpenMP", [&](workspace&, int) {
    if (!std::exchange(has_turn, true)) reps_by_turn.push_back(0);
    ++reps_by_turn.back();
    outlast_a_batch();
  });
  const own_threads pretence("Basic_DAXPY", "Base_Seq");
  const program_run run(
      {"-k", "DAXPY", "--size", "500", "--repfact", "0.01", "-v", "Base_Seq", "Base_OpenMP"});
  INFO(run.log);
  CHECK(run.status == success);
  REQUIRE(reps_by_turn.size() > 2);
  CHECK(reps_by_turn[0] == 1);  // The one that is verified.
  CHECK(reps_by_turn[1] > 1);
}

TEST_CASE("threads that one kernel leaves spinning are outlasted before the next is timed") {
  const auto reps_of_second_kernel = [] {
    int reps = 0;
    const sabotage second("Stream_MUL", "Base_Seq", [&](workspace&, int) {
      ++reps;
      outlast_a_batch();
    });
    const program_run run(
        {"-k", "DAXPY", "MUL", "--size", "500", "--repfact", "0.001", "-v", "Base_Seq"});
    CHECK(run.status == success);
    return reps;
  };
  const int undisturbed = reps_of_second_kernel();
  const own_threads pretence("Basic_DAXPY", "Base_Seq");
  CHECK(reps_of_second_kernel() > undisturbed);
}

TEST_CASE("an exact GEMM fails for one last bit") {
  const sabotage fault("Gemm_F64", "Spanwise", [](workspace& data, int) {
    auto* c = static_cast<double*>(const_cast<void*>(data.fetch(data.initial().slot_of("c"))));
    c[3] = std::nextafter(c[3], 0.0);
  });
  const program_run run(
      {"-k", "Gemm_F64", "--shapes", "4x50x4", "--checkrun", "-v", "Spanwise", "--device", "cpu"});
  CHECK(run.status == wrong_result);
  CHECK(has(run.log, "c[3] is"));
}

}  // namespace
}  // namespace bench
