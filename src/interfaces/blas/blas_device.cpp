#include "src/interfaces/blas/blas_device.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

#include <spanwise/warnings.hpp>

#include "src/interfaces/c/support.hpp"
#include "src/runtime/diagnostics/environment.hpp"

namespace spanwise::detail {
namespace {

/// The copies to a GPU and back pay off from this many multiply-adds for each element moved, which
/// a cube reaches at 768. An estimate, from 10 GB/s over the bus against 500 GFLOP/s on the host.
constexpr double min_gpu_intensity = 256;

enum class placement { by_size, cpu, gpu };

void stop_on_failure(const char* routine, spanwise_status status) {
  if (status == SPANWISE_OK) return;
  std::fprintf(stderr, "spanwise: %s: %s\n", routine, spanwise_last_error());
  std::exit(EXIT_FAILURE);
}

/// After a call on the GPU has failed.
void settle_for_cpu(const char* routine) {
  stop_on_failure(routine, with_status([] {
                    fall_back_to("the CPU for large BLAS products", {spanwise_last_error()});
                  }));
}

placement read_placement() {
  const std::string wanted(setting("SPANWISE_BLAS_DEVICE"));
  if (wanted == "cpu") return placement::cpu;
  if (wanted == "gpu") return placement::gpu;
  if (wanted.empty() || wanted == "automatic")
    return SPANWISE_TARGET_NVIDIA || SPANWISE_TARGET_AMD ? placement::by_size : placement::cpu;
  std::fprintf(stderr, "spanwise: SPANWISE_BLAS_DEVICE is '%s'; it must be automatic, cpu or gpu\n",
               wanted.c_str());
  std::exit(EXIT_FAILURE);
}

bool repays_copies(const spanwise_matrix& a, const spanwise_matrix& c) {
  const auto m = static_cast<double>(c.rows), n = static_cast<double>(c.columns);
  const auto k = static_cast<double>(a.columns);
  return m * n * k >= min_gpu_intensity * (m * k + k * n + m * n);
}

/// Null if there is none and the CPU will do. Never destroyed, because BLAS is called during exit
/// too.
const spanwise_queue* gpu_queue(const char* routine, placement place) {
  static const spanwise_queue* const shared = [&] {
    spanwise_queue* made = nullptr;
    const spanwise_status status = spanwise_queue_create(SPANWISE_GPU, 0, &made);
    if (place == placement::gpu) stop_on_failure(routine, status);
    if (status != SPANWISE_OK) settle_for_cpu(routine);
    return made;
  }();
  return shared;
}

}  // namespace

void multiply_for_blas(const char* routine, double alpha, const spanwise_matrix& a,
                       const spanwise_matrix& b, double beta, const spanwise_matrix& c) {
  static const placement place = read_placement();
  const auto multiply_on = [&](const spanwise_queue* queue) {
    return spanwise_gemm(queue, alpha, &a, &b, beta, &c, nullptr);
  };
  if (place == placement::gpu)
    return stop_on_failure(routine, multiply_on(gpu_queue(routine, place)));
  if (place == placement::by_size && alpha != 0 && repays_copies(a, c)) {
    if (const spanwise_queue* gpu = gpu_queue(routine, place)) {
      const spanwise_status status = multiply_on(gpu);
      if (status != SPANWISE_OUT_OF_MEMORY) return stop_on_failure(routine, status);
      settle_for_cpu(routine);
    }
  }
  // A queue for each call, because threads that shared one would take turns.
  spanwise_queue* cpu = nullptr;
  stop_on_failure(routine, spanwise_queue_create(SPANWISE_CPU, 0, &cpu));
  stop_on_failure(routine, multiply_on(cpu));
  spanwise_queue_destroy(cpu);
}

}  // namespace spanwise::detail
