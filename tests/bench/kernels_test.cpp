#include <omp.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>
#include <span>

#include "bench/driver/measure.hpp"
#include "bench/suite/verify.hpp"
#include "tests/bench/harness.hpp"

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

std::ptrdiff_t rajaperf_kernel_count() {
  return std::ranges::count_if(all_kernels(), &kernel::is_of_rajaperf);
}

TEST_CASE("every RAJAPerf kernel has a Spanwise variant and baselines for the host") {
  for (const char* variant : {"Spanwise", "Base_Seq", "Base_OpenMP"}) {
    INFO(variant);
    CHECK(std::ssize(plan_for({"-ek", "Gemm", "-v", variant, "-t", "default"}).jobs) ==
          rajaperf_kernel_count());
  }
}

TEST_CASE("the sections of the kernels' files agree on their names, and no two files share one") {
  std::set<std::string> names;
  for (const kernel& each : all_kernels()) {
    INFO(each.name);
    CHECK(names.insert(each.name).second);
  }
  for (const implementation& method : implementations()) {
    INFO(method.kernel, " ", method.variant);
    CHECK(names.contains(method.kernel));
  }
}

TEST_CASE("every variant gives RAJAPerf's checksums") {
  // The runs of `kernel_traits::checksums`.
  const char *const sizes[] = {"500", "1e5", "1e6"}, *const reps[] = {"3", "2", "1"};
  for (int i = 0; i < (full_tests() ? 3 : 1); ++i) {
    plan run = plan_for({"-ek", "Gemm", "--size", sizes[i], "--checkrun", reps[i]});
    REQUIRE(std::ssize(run.jobs) == rajaperf_kernel_count());
    for (job& work : run.jobs) {
      const kernel_traits& known = kernel_named(work.kernel).traits;
      const double wanted = known.checksums.at(i);
      measure(work, run.settings);
      for (const contender& one : work.contenders) {
        INFO(work.kernel, " ", one.method->variant, "-", one.tuning, " at size ",
             work.definition.size);
        CHECK(one.failure == "");
        CHECK(std::abs(static_cast<double>(one.checksum) - wanted) <=
              known.checksum_tolerance * std::abs(wanted));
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
  // Both kernels clip their result at `small_scalar`.
  CHECK(kinds_in("Apps_PRESSURE", "pressure", small_scalar) == 2);
  CHECK(kinds_in("Apps_ENERGY", "e_new", small_scalar) == 2);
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

TEST_CASE(
    "every variant of the groups Particles, Math and Everyday is right at small and odd sizes") {
  for (const char* size : {"1", "4099"}) {
    const program_run run(
        {"-k", "Particles", "Math", "Everyday", "--checkrun", "2", "--size", size});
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

// Not as a run of the program, which would wait for each pool's threads to stop spinning.
TEST_CASE("every Blas variant agrees with the BLAS library at an odd size") {
  for (const job& work : plan_for({"-k", "Blas", "--size", "4489"}).jobs) {
    const dataset data(work.definition);
    const std::vector<expected_values> expected = expected_outputs(work.kernel, data);
    for (const contender& one : work.contenders) {
      INFO(work.kernel, " ", one.method->variant, "-", one.tuning);
      const trial ready = after_one_rep(*one.method, data, one.on_device);
      ready.data->wait();
      CHECK(first_mismatch(*ready.data, expected,
                           one.method->is_spanwise() ? 0 : work.definition.tolerance) == "");
    }
  }
}

TEST_CASE("every GEMM variant is right on odd, long, transposed and batched shapes") {
  const program_run run({"-k", "Gemm", "--checkrun", "--shapes", "3x4099x5:nt", "17x9x33:tn:3"});
  INFO(run.log);
  CHECK(run.status == success);
}

}  // namespace
}  // namespace bench
