#include <omp.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <span>

#include "bench/driver/measure.hpp"
#include "bench/problems/constants.hpp"
#include "bench/suite/verify.hpp"
#include "tests/bench/harness.hpp"
#include "tests/bench/rajaperf_checksums.hpp"

namespace bench {
namespace {

plan plan_for(const std::vector<std::string>& words) {
  return make_plan(parse_options(words), test_machine());
}

template <class T>
std::span<T> values_of(dataset& data, std::size_t slot) {
  const buffer& array = data.definition().buffers[slot];
  if (*array.type != typeid(T) || array.use == role::result) return {};
  return {static_cast<T*>(data.data(slot)), static_cast<std::size_t>(array.length)};
}

// RAJAPerf's own data are flat or constant, so its checksums miss many faults of indexing. Outputs
// are scrambled too, which shows a write that is missing or out of place.
dataset random_dataset(const problem& definition) {
  dataset data(definition);
  std::mt19937_64 engine(definition.size);
  for (std::size_t slot = 0; slot < definition.buffers.size(); ++slot) {
    for (double& value : values_of<double>(data, slot))
      value = std::uniform_real_distribution(-3.0, 3.0)(engine);
    for (int& value : values_of<int>(data, slot))
      value = std::uniform_int_distribution(-9999, 9999)(engine);
    const std::span<index> indices = values_of<index>(data, slot);
    std::shuffle(indices.begin(), indices.end(), engine);
  }
  return data;
}

trial after_one_rep(const implementation& method, const dataset& data, bool on_device) {
  trial ready = method.prepare(data, on_device);
  ready.run();
  return ready;
}

TEST_CASE("every RAJAPerf kernel has a Spanwise variant") {
  CHECK(plan_for({"-ek", "Gemm", "-v", "Spanwise", "-t", "default"}).jobs.size() ==
        std::size(all_rajaperf_checksums));
}

TEST_CASE("every variant gives RAJAPerf's checksums") {
  for (int i = 0; i < (full_tests() ? 3 : 1); ++i) {
    plan run = plan_for(
        {"-ek", "Gemm", "--size", rajaperf_runs[i].size, "--checkrun", rajaperf_runs[i].reps});
    REQUIRE(run.jobs.size() == std::size(all_rajaperf_checksums));
    const rajaperf_checksums* known = all_rajaperf_checksums;
    for (job& work : run.jobs) {
      REQUIRE(work.kernel == std::string(known->kernel));
      const double wanted = known++->of_run[i];
      const double tolerance = work.kernel == "Apps_FIR"     ? 1e-9
                               : work.kernel == "Apps_VOL3D" ? 1e-10
                                                             : 1e-12;
      measure(work, run.settings);
      for (const contender& one : work.contenders) {
        INFO(work.kernel, " ", one.method->variant, "-", one.tuning, " at size ",
             work.definition.size);
        CHECK(one.failure == "");
        CHECK(std::abs(static_cast<double>(one.checksum) / wanted - 1) <= tolerance);
      }
    }
  }
}

TEST_CASE("every variant gives every element of the serial reference on random inputs") {
  // Random corners make ill-conditioned zones, which magnify a fused multiply-add's last bit.
  constexpr double tolerance = 1e-10;
  for (const char* size : {"1", "7", "257", "1331", "9001"}) {
    for (const job& work : plan_for({"-ek", "Gemm", "--size", size}).jobs) {
      const dataset data = random_dataset(work.definition);
      const std::vector<expected_values> expected = expected_outputs(work.kernel, data);
      REQUIRE(expected.front().positions.empty());
      for (const contender& one : work.contenders) {
        INFO(work.kernel, " ", one.method->variant, "-", one.tuning, " at size ",
             work.definition.size);
        CHECK(first_mismatch(*after_one_rep(*one.method, data, one.on_device).data, expected,
                             tolerance) == "");
      }
    }
  }
}

TEST_CASE("the random inputs reach the branches that RAJAPerf's do not") {
  const auto kinds_in = [](const char* kernel_name, const std::string& output_name,
                           double special) {
    const plan run = plan_for({"-k", kernel_name, "--size", "1331"});
    std::map<int, int> counts;
    for (const expected_values& output :
         expected_outputs(kernel_name, random_dataset(run.jobs[0].definition))) {
      if (output.name != output_name) continue;
      for (const double value : output.values) ++counts[(value > special) - (value < special)];
    }
    return counts.size();
  };
  CHECK(kinds_in("Apps_PRESSURE", "pressure", pressure_constants::p_min) == 2);
  CHECK(kinds_in("Apps_ENERGY", "e_new", energy_constants::e_min) == 2);
  CHECK(kinds_in("Apps_ENERGY", "q_new", 0) == 3);
}

TEST_CASE("Spanwise gives the same bits on the device and on any number of threads") {
  const int usual_threads = omp_get_max_threads();
  for (const job& work : plan_for({"-ek", "Gemm", "-v", "Spanwise", "--size", "20011"}).jobs) {
    const dataset data = random_dataset(work.definition);
    for (const contender& one : work.contenders) {
      if (one.tuning == "unordered") continue;
      const std::vector<expected_values> first =
          all_outputs(*after_one_rep(*one.method, data, one.on_device).data);
      for (const int threads : {1, 3}) {
        INFO(work.kernel, " ", one.tuning, " on ", threads, " threads");
        omp_set_num_threads(threads);
        CHECK(first_mismatch(*after_one_rep(*one.method, data, false).data, first, 0) == "");
        omp_set_num_threads(usual_threads);
      }
    }
  }
}

TEST_CASE("every Runtime variant is right, in batches of reps too") {
  const program_run run({"-k", "Runtime", "--checkrun", "43", "--size", "1001"});
  INFO(run.log);
  CHECK(run.status == success);
}

TEST_CASE("every variant of the groups Particles and Math is right at small and odd sizes") {
  for (const char* size : {"1", "4099"}) {
    const program_run run({"-k", "Particles", "Math", "--checkrun", "2", "--size", size});
    INFO(run.log);
    CHECK(run.status == success);
  }
}

TEST_CASE("every Ternary variant is right") {
  if (std::ranges::count(implementations(), "Ternary_RMSNORM", &implementation::kernel) == 0)
    return skip_because("this build has no ternary component");
  const program_run run({"-k", "Ternary", "--checkrun", "3", "--size", "35000"});
  INFO(run.log);
  CHECK(run.status == success);
}

TEST_CASE("every GEMM variant is right on odd, long, transposed and batched shapes") {
  const program_run run({"-k", "Gemm", "--checkrun", "--shapes", "3x4099x5:nt", "17x9x33:tn:3"});
  INFO(run.log);
  CHECK(run.status == success);
}

}  // namespace
}  // namespace bench
