#include "bench/problems/fill.hpp"
#include "bench/problems/kernel.hpp"
#include "bench/suite/verify.hpp"

namespace bench {
namespace {

problem stream_add(index n) {
  return {.size = n,
          .buffers = {input("a", n, ramp(0.2)), input("b", n, ramp(0.1)),
                      output("c", n, constant(0.0))},
          .bytes_read = 16 * real(n),
          .bytes_written = 8 * real(n),
          .flops = real(n)};
}

problem stream_copy(index n) {
  return {.size = n,
          .buffers = {input("a", n, ramp(0.2)), output("c", n, constant(0.0))},
          .bytes_read = 8 * real(n),
          .bytes_written = 8 * real(n)};
}

problem stream_dot(index n) {
  return {.size = n,
          .buffers = {input("a", n, ramp(0.2)), input("b", n, ramp(0.1)),
                      result("total", 1, constant(0.0), checksum_share::plain)},
          .bytes_read = 16 * real(n) + 8,
          .bytes_written = 8,
          .flops = 2 * real(n),
          .accumulates = true,
          .tolerance = tolerance_for_sum_of(n),
          .reference = [n](const dataset& data) {
            const double *a = data.values("a"), *b = data.values("b");
            return expected_values{"total",
                                   {accurate_sum(n, [=](index i) { return a[i] * b[i]; })}};
          }};
}

problem stream_mul(index n) {
  return {.size = n,
          .buffers = {output("b", n, constant(0.0)), input("c", n, ramp(0.1))},
          .bytes_read = 8 * real(n),
          .bytes_written = 8 * real(n),
          .flops = real(n)};
}

}  // namespace

problem stream_triad(index n) {
  return {.size = n,
          .buffers = {output("a", n, constant(0.0)), input("b", n, ramp(0.1)),
                      input("c", n, ramp(0.2))},
          .bytes_read = 16 * real(n),
          .bytes_written = 8 * real(n),
          .flops = 2 * real(n),
          .checksum_scale = per_size(0.001, n)};
}

std::vector<kernel> stream_kernels() {
  return {{"Stream_ADD", 1000, by_size(stream_add)},
          {"Stream_COPY", 1800, by_size(stream_copy)},
          {"Stream_DOT", 2000, by_size(stream_dot)},
          {"Stream_MUL", 1800, by_size(stream_mul)},
          {"Stream_TRIAD", 1000, by_size(stream_triad)}};
}

}  // namespace bench
