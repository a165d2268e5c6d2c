// Runs every plan that the planner could choose, not only the one that it would.
#include <cuda_runtime_api.h>
#include <doctest/doctest.h>

#include <cmath>
#include <cstring>
#include <optional>
#include <set>

#include <spanwise/detail/contract/blas_order.hpp>

#include "native/blas/cuda/planner.hpp"
#include "native/gpu/nvidia/loaded_code.hpp"
#include "tests/operations/blas/gemm_case.hpp"

namespace {

using namespace spanwise::test;
using namespace spanwise::detail;
using namespace spanwise::detail::cuda;

gpu_traits this_gpu() {
  static const gpu_traits gpu = [] {
    gpu_traits found{};
    REQUIRE(describe_current_gpu(found) == nullptr);
    return found;
  }();
  return gpu;
}

class device_bytes {
 public:
  explicit device_bytes(std::size_t size) : size_(size) {
    REQUIRE(cudaMallocAsync(&data_, size, nullptr) == cudaSuccess);
  }
  explicit device_bytes(const stored_matrix& matrix) : device_bytes(matrix.bytes.size()) {
    REQUIRE(cudaMemcpy(data_, matrix.bytes.data(), size_, cudaMemcpyDefault) == cudaSuccess);
  }
  device_bytes(const device_bytes&) = delete;
  ~device_bytes() {
    if (size_ > 0) cudaFreeAsync(data_, nullptr);
  }

  void* data() const { return data_; }

  template <class Data>
  strided_matrix<Data> as(const stored_matrix& matrix) const {
    const placement& place = matrix.place;
    return {matrix.first_in(data_), place.row_stride, place.column_stride, place.batch_stride};
  }

 private:
  void* data_ = nullptr;
  std::size_t size_;
};

/// A case whose inputs are on the GPU.
class gpu_case {
 public:
  gpu_case(const gemm_case& inputs, bool tensor_tier)
      : a_(inputs.a), b_(inputs.b), bias_(inputs.bias), c_(inputs.c) {
    problem = {.m = inputs.shape.m,
               .n = inputs.shape.n,
               .k = inputs.alpha == 0 ? 0 : inputs.shape.k,
               .batches = inputs.shape.batches,
               .input = inputs.a.type,
               .output = inputs.c.type,
               .tensor_tier = tensor_tier,
               .alpha = inputs.alpha,
               .beta = inputs.beta,
               .a = a_.as<const void>(inputs.a),
               .b = b_.as<const void>(inputs.b),
               .c = device_bytes(0).as<void>(inputs.c),
               .bias = inputs.bias.bytes.empty() ? nullptr : inputs.bias.first_in(bias_.data())};
  }

  stored_matrix result_of(const gemm_plan& plan, const gpu_traits& gpu) const {
    const device_bytes c(c_), workspace(plan.workspace_bytes);
    // All ones is a NaN of every type.
    REQUIRE(cudaMemset(workspace.data(), 0xff, plan.workspace_bytes) == cudaSuccess);
    gemm_problem here = problem;
    here.c = c.as<void>(c_);
    const char* const failure = run_gemm(plan, here, workspace.data(), {gpu, nullptr});
    REQUIRE_MESSAGE(failure == nullptr, std::string(failure));
    stored_matrix result = c_;
    REQUIRE(cudaMemcpy(result.bytes.data(), c.data(), result.bytes.size(), cudaMemcpyDefault) ==
            cudaSuccess);
    return result;
  }

  stored_matrix result() const { return result_of(plan_gemm(problem, this_gpu()), this_gpu()); }

  gemm_problem problem{};

 private:
  device_bytes a_, b_, bias_;
  stored_matrix c_;
};

/// Adds the kernels that ran to `reached`.
void check_every_plan(const gemm_case& inputs, bool tensor_tier, std::set<int>& reached) {
  INFO(describe(inputs));
  const gpu_case on_gpu(inputs, tensor_tier);
  const stored_matrix expected = tensor_tier ? on_gpu.result() : expected_result(inputs);
  // With few multiprocessors, even a small case gives each block several tiles.
  gpu_traits gpu = this_gpu();
  if (inputs.shape.m % 2 == 1) gpu.multiprocessors = 2;
  for_each_plan(on_gpu.problem, gpu, all_kernels(), [&](const gemm_plan& plan, double) {
    const gemm_route route = plan.route;
    INFO(std::string(plan.kernel_name), " transposes ", route.transposes, " packs ", route.packs,
         " splits ", route.splits, " relays ", route.relays);
    CHECK(first_difference(on_gpu.result_of(plan, gpu), expected) == "");
    reached.insert(plan.kernel_index);
  });
}

void check_every_kernel(bool tensor_tier) {
  // Whole and clipped tiles, aligned and not, and up to three segments of either tier.
  constexpr gemm_shape shapes[] = {{264, 136, 520},  {257, 75, 263, 2}, {24, 16448, 40},
                                   {3, 33001, 5, 2}, {1, 300, 72},      {5, 0, 7}};
  std::mt19937_64 random(7);
  std::set<int> reached;
  for (const gemm_types types : all_gemm_types) {
    if (tensor_tier && size_of(types.input) != 2) continue;
    for (const gemm_shape shape : shapes) {
      check_every_plan(dense_case(shape, types, random), tensor_tier, reached);
      for (int i = 0; i < case_count(2); ++i)
        check_every_plan(random_case(shape, types, random, i % 2 == 0), tensor_tier, reached);
    }
    for (int i = 0; i < case_count(12); ++i)
      check_every_plan(random_case(random_shape(random), types, random), tensor_tier, reached);
  }
  for (const gemm_kernel& kernel : all_kernels()) {
    if (kernel.tensor_tier != tensor_tier || !runs_on(kernel, this_gpu())) continue;
    CHECK_MESSAGE(reached.contains(static_cast<int>(&kernel - all_kernels().data())), kernel.name);
  }
}

TEST_CASE("every exact kernel, by every route, equals the plain loop") {
  check_every_kernel(false);
}

TEST_CASE("every tensor kernel, by every route, gives the same bits") { check_every_kernel(true); }

TEST_CASE_TEMPLATE("every kernel that joins a complex product's parts equals the plain loop", Real,
                   double, float) {
  using number = complex_number<Real>;
  constexpr element_type type = element_type_of<Real>;
  std::mt19937_64 random(21);
  gpu_traits gpu = this_gpu();
  gpu.multiprocessors = 3;
  int plans = 0;
  for (const gemm_shape shape : {gemm_shape{274, 150, 266, 2}, {18, 4200, 70}, {2, 5, 2}}) {
    gemm_case inputs = dense_case(shape, {type, type}, random);
    inputs.alpha = 1, inputs.beta = 0, inputs.bias.bytes.clear();
    const gpu_case on_gpu(inputs, false);
    const stored_matrix sums = expected_result(inputs);
    const std::int64_t m = shape.m / 2, n = shape.n / 2;
    std::vector<number> before(shape.batches * m * n), expected(before.size()), found = expected;
    for (number& z : before) z = {Real(random() % 999) / 7, Real(random() % 999) / -3};
    const std::size_t bytes = before.size() * sizeof(number);

    for_each_plan(on_gpu.problem, gpu, all_kernels(), [&](const gemm_plan& plan, double) {
      if (!may_join_parts_of(plan)) return;
      const device_bytes c(bytes), workspace(plan.workspace_bytes);
      const auto factor = [&] { return number{Real(random() % 3) / 2, Real(random() % 2) * -3}; };
      const number alpha = factor(), beta = factor();
      const bool conjugates_a = random() % 2 == 0, conjugates_b = random() % 2 == 0;
      const blas_product whole{{.m = m,
                                .n = n,
                                .k = shape.k,
                                .batches = shape.batches,
                                .input = element_type_of<number>,
                                .output = element_type_of<number>,
                                .tensor_tier = false,
                                .alpha = alpha.re,
                                .beta = beta.re,
                                .a = {},
                                .b = {},
                                .c = {c.data(), n, 1, m * n},
                                .bias = nullptr},
                               alpha.im,
                               beta.im,
                               {conjugates_a},
                               {conjugates_b}};
      for (std::int64_t i = 0; i < std::ssize(before); ++i) {
        const auto sum = [&](int of_a, int of_b) {
          return static_cast<Real>(sums.get(i / n / m, i / n % m * 2 + of_a, i % n * 2 + of_b));
        };
        const number t =
            scaled(alpha, total_of<number>({{sum(0, 0), sum(1, 1), sum(1, 0), sum(0, 1)}},
                                           conjugates_a, conjugates_b));
        expected[i] = beta == number{} ? t : add_scaled(beta, before[i], t);
      }
      REQUIRE(cudaMemcpy(c.data(), before.data(), bytes, cudaMemcpyDefault) == cudaSuccess);
      REQUIRE(run_gemm(plan, on_gpu.problem, workspace.data(), {gpu, nullptr}, &whole) == nullptr);
      REQUIRE(cudaMemcpy(found.data(), c.data(), bytes, cudaMemcpyDefault) == cudaSuccess);
      INFO(std::string(plan.kernel_name), " transposes ", plan.route.transposes, " k ", shape.k);
      const bool has_same_bits =
          std::memcmp(static_cast<void*>(found.data()), expected.data(), bytes) == 0;
      CHECK(has_same_bits);
      ++plans;
    });
  }
  CHECK(plans > 0);
}

TEST_CASE("a relay keeps the bits, wherever in k its legs end") {
  std::mt19937_64 random(14);
  std::set<int> reached;
  for (const gemm_types types : all_gemm_types) {
    if (types.input != types.output) continue;
    // With an even number of workers, the longer ones have a leg that ends with a segment.
    for (const std::int64_t k : {65, 200, 1100, 8192, 12'301}) {
      const gemm_case inputs = dense_case({k > 2000 ? 9 : 137, k, 1310}, types, random);
      const gpu_case on_gpu(inputs, false);
      const stored_matrix expected = expected_result(inputs);
      gpu_traits gpu = this_gpu();
      for (gpu.multiprocessors = 2; gpu.multiprocessors <= 5; ++gpu.multiprocessors)
        for_each_plan(on_gpu.problem, gpu, all_kernels(), [&](const gemm_plan& plan, double) {
          if (!plan.route.relays) return;
          INFO(std::string(plan.kernel_name), " on ", gpu.multiprocessors, ": ", describe(inputs));
          CHECK(first_difference(on_gpu.result_of(plan, gpu), expected) == "");
          reached.insert(plan.kernel_index);
        });
    }
  }
  for (const gemm_kernel& kernel : all_kernels())
    if (kernel.may_relay && runs_on(kernel, this_gpu()))
      CHECK_MESSAGE(reached.contains(static_cast<int>(&kernel - all_kernels().data())),
                    kernel.name);
}

/// Takes each kernel round its ring of stages, and on to a second tile. Small enough for racecheck,
/// which would take hours over the other cases.
void check_rings(element_type input) {
  std::mt19937_64 random(13);
  for (const gemm_kernel& kernel : all_kernels()) {
    gpu_traits gpu = this_gpu();
    gpu.multiprocessors = kernel.blocks_per_tile;
    if (kernel.input != input || kernel.loads == loading::none || !runs_on(kernel, gpu)) continue;
    // No ring holds more values of k than all of the block's shared memory could.
    const std::int64_t lines = kernel.tile_m / kernel.blocks_per_tile + kernel.tile_n;
    const auto ring = static_cast<std::int64_t>(kernel.shared_bytes / size_of(input)) / lines;
    const gemm_shape shape{kernel.tile_m * kernel.resident_blocks + 8, round_up(ring / 2, 8) + 8,
                           64};
    const gemm_case inputs = dense_case(shape, {kernel.input, kernel.input}, random);
    INFO(kernel.name, " on ", describe(inputs));
    const gpu_case on_gpu(inputs, kernel.tensor_tier);
    std::optional<gemm_plan> own;
    for_each_plan(on_gpu.problem, gpu, all_kernels(), [&](const gemm_plan& plan, double) {
      if (!own && &all_kernels()[plan.kernel_index] == &kernel) own = plan;
    });
    const stored_matrix expected = kernel.tensor_tier ? on_gpu.result() : expected_result(inputs);
    CHECK((own ? first_difference(on_gpu.result_of(*own, gpu), expected) : "no plan") == "");
  }
}

TEST_CASE("each f64 kernel goes round its ring") { check_rings(element_type::f64); }
TEST_CASE("each f32 kernel goes round its ring") { check_rings(element_type::f32); }
TEST_CASE("each bf16 kernel goes round its ring") { check_rings(element_type::bf16); }
TEST_CASE("each f16 kernel goes round its ring") { check_rings(element_type::f16); }

TEST_CASE("every kernel reads each pair of aligned layouts, and adds a bias") {
  constexpr gemm_shape shape{136, 200, 264};
  std::mt19937_64 random(8);
  std::set<int> reached;
  for (const gemm_types types : all_gemm_types) {
    for (int layouts = 0; layouts < 4; ++layouts) {
      gemm_case inputs = dense_case(shape, types, random);
      if (layouts & 1) inputs.a.place = {1, shape.m};
      if (layouts & 2) inputs.b.place = {1, shape.k};
      inputs.alpha = -1.5;
      inputs.bias = {arithmetic_type_of(types.input), 1, 1, shape.n, {shape.n, 1}, 0};
      inputs.bias.fill_randomly(random);
      check_every_plan(inputs, false, reached);
      if (size_of(types.input) == 2) check_every_plan(inputs, true, reached);
    }
  }
}

TEST_CASE("every kernel scales whole aligned tiles, and stores them or adds them to C") {
  std::mt19937_64 random(11);
  std::set<int> reached;
  for (const gemm_types types : all_gemm_types) {
    gemm_case inputs = dense_case({144, 328, 272, 2}, types, random);
    inputs.alpha = -1.5;
    inputs.c.fill_randomly(random);
    for (const double beta : {0.0, 0.3125, 1.0}) {
      inputs.beta = beta;
      check_every_plan(inputs, false, reached);
      if (size_of(types.input) == 2) check_every_plan(inputs, true, reached);
    }
  }
}

TEST_CASE("every tensor kernel keeps subnormals when it adds to an f32 C") {
  constexpr gemm_shape shape{145, 72, 520};
  std::mt19937_64 random(12);
  std::set<int> reached;
  gemm_case inputs = dense_case(shape, {element_type::bf16, element_type::f32}, random);
  inputs.beta = 1;
  for (std::int64_t i = 0; i < shape.m; ++i)
    for (std::int64_t j = 0; j < shape.n; ++j) inputs.c.set(0, i, j, 0x1p-140 * double(1 + i + j));
  for (std::int64_t l = 0; l < shape.k; ++l) inputs.a.set(0, 21, l, 0);
  for (const double alpha : {1.0, 0x1p-90, 0x1p-110, 0x1p-130}) {
    inputs.alpha = alpha;
    CHECK(gpu_case(inputs, true).result().get(0, 21, 5) == inputs.c.get(0, 21, 5));
    check_every_plan(inputs, true, reached);
  }
}

TEST_CASE("the tensor tier is within f32's rounding of the true product") {
  std::mt19937_64 random(9);
  for (const element_type input : {element_type::bf16, element_type::f16}) {
    for (const std::int64_t k : {1, 100, 9000}) {
      const gemm_case inputs = dense_case({9, k, 11}, {input, element_type::f32}, random);
      const stored_matrix result = gpu_case(inputs, true).result();
      for (std::int64_t i = 0; i < inputs.shape.m; ++i) {
        for (std::int64_t j = 0; j < inputs.shape.n; ++j) {
          double sum = 0, magnitude = 0;
          for (std::int64_t l = 0; l < k; ++l) {
            const double product = inputs.a.get(0, i, l) * inputs.b.get(0, l, j);
            sum += product;
            magnitude += std::abs(product);
          }
          // Each instruction truncates 16 products and the sum, two bits below f32's last.
          const auto instructions = static_cast<double>(divide_up(k, 16));
          CHECK(std::abs(result.get(0, i, j) - sum) <= instructions * 0x1p-20 * magnitude);
        }
      }
    }
  }
}

TEST_CASE("a row keeps its bits on both sides of every m at which the plan changes") {
  constexpr gemm_shape largest{4200, 264, 1032};
  std::mt19937_64 random(10);
  for (const gemm_types types : all_gemm_types) {
    if (types.input != types.output) continue;
    const gemm_case inputs = dense_case(largest, types, random);
    for (const bool tensor_tier : {false, true}) {
      if (tensor_tier && size_of(types.input) != 2) continue;
      gpu_case on_gpu(inputs, tensor_tier);
      const auto first_row = [&](std::int64_t m) {
        on_gpu.problem.m = m;
        std::vector<std::byte> bytes = on_gpu.result().bytes;
        bytes.resize(largest.n * size_of(types.output));
        return bytes;
      };
      const auto kernel_for = [&](std::int64_t m) {
        on_gpu.problem.m = m;
        return plan_gemm(on_gpu.problem, this_gpu()).kernel_index;
      };
      const std::vector<std::byte> alone = first_row(1);
      for (std::int64_t m = 2; m <= largest.m; ++m) {
        if (m < largest.m && kernel_for(m) == kernel_for(m - 1)) continue;
        CHECK_MESSAGE((first_row(m - 1) == alone && first_row(m) == alone), "m = ", m);
      }
    }
  }
}

}  // namespace
