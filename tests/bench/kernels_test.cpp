#include <omp.h>

#include <algorithm>
#include <map>
#include <set>

#include "bench/suite/verify.hpp"
#include "tests/bench/harness.hpp"

namespace bench {
namespace {

// messages_test.cpp has the other three, under MPI's launcher.
std::vector<std::string> without_messages(std::vector<std::string> words = {}) {
  words.insert(words.end(), {"-ek", "Gemm"});
  for (const kernel& each : all_kernels()) {
    if (each.traits.sends_messages) words.push_back(each.name);
  }
  return words;
}

TEST_CASE("every RAJAPerf kernel has a Spanwise variant, and every baseline that the first has") {
  const plan run = plan_for(without_messages({"-t", "default"}));
  CHECK(run.jobs.size() == 73);
  for (const job& work : run.jobs) {
    INFO(work.kernel);
    CHECK(work.contenders.size() == run.variants.size());
    CHECK(work.contenders.size() >= 3);
    CHECK(work.contenders.back().method->variant == "Spanwise");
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
  for (int i = 0; i < (full_tests() ? 3 : 1); ++i) check_checksums(without_messages(), i);
}

TEST_CASE("every variant gives every element of the serial reference on random inputs") {
  for (const char* size : {"1", "7", "257", "1331", "9001"})
    check_on_random_inputs(without_messages({"--size", size, "--checkrun", "2"}));
}

TEST_CASE("every variant follows the flags of single kernels") {
  check_on_random_inputs({"-k", "ARRAY_OF_PTRS", "LTIMES", "LTIMES_NOVIEW", "ATOMIC", "--size",
                          "1999", "--array_of_ptrs_array_size", "5", "--ltimes_num_d", "7",
                          "--ltimes_num_g", "3", "--ltimes_num_m", "11", "--atomic_replication",
                          "8"});
  for (const char* assignment : {"RunsRandomSizes", "RunsEvenSizes", "Single", "Random"}) {
    for (const char* bins : {"1", "300", "4096"})
      check_on_random_inputs({"-k", "MULTI_REDUCE", "HISTOGRAM", "--size", "5003",
                              "--multi_reduce_num_bins", bins,
                              "--multi_reduce_bin_assignment_algorithm", assignment});
  }
  for (const char* space : {"CudaPinned", "CudaDevice", "Copy"})
    check_on_random_inputs({"-k", "HALO_PACKING", "HALO_PACKING_FUSED", "--size", "343",
                            "--halo_width", "3", "--halo_num_vars", "2", "--cuda-mpi-data-space",
                            space});
}

TEST_CASE("the bins are assigned as the flags say") {
  const auto bins_by = [](const char* assignment) {
    const plan run = plan_for({"-k", "HISTOGRAM", "--size", "6", "--multi_reduce_num_bins", "3",
                               "--multi_reduce_bin_assignment_algorithm", assignment});
    const dataset data(run.jobs.at(0).definition);
    return std::vector(data.values<index>("bins"), data.values<index>("bins") + 6);
  };
  CHECK(bins_by("RunsEvenSizes") == std::vector<index>{0, 0, 1, 1, 2, 2});
  CHECK(bins_by("Single") == std::vector<index>(6, 2));
  // The suite's random numbers begin with 0.19, 0.85 and 0.57.
  CHECK(bins_by("RunsRandomSizes") == std::vector<index>{0, 0, 1, 1, 2, 2});
  const std::vector<index> random = bins_by("Random");
  CHECK(std::vector(random.begin(), random.begin() + 3) == std::vector<index>{0, 2, 1});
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
  for (const job& work :
       plan_for(without_messages({"-v", "Spanwise", "--size", "20011", "--checkrun"})).jobs) {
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
      // OpenBLAS 0.3.21's kernel for Cooper Lake, which newer processors get too, sums this
      // wrongly.
      if (work.kernel == "Blas_ASUM_C32" && one.method->variant == "Vendor") continue;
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
