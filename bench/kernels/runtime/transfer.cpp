// Copies from pageable host memory to the device, and back.
#include "bench/kernels/sections.hpp"

namespace bench::runtime_transfer {

constexpr char upload_name[] = "Runtime_UPLOAD", download_name[] = "Runtime_DOWNLOAD";

#if BENCH_PROBLEM

expected_values copy_of_source(const dataset& data) {
  const double* source = data.values("source");
  return {"copy", {source, source + data.definition().size}};
}

template <bool ToHost>
problem define(index n) {
  return {.size = n,
          .buffers = {input("source", n, tabulate(real)),
                      ToHost ? result("copy", n, constant(0.0), checksum_share::weighted)
                             : output("copy", n, constant(0.0))},
          .bytes_read = 0,
          .tolerance = 0,
          .reference = copy_of_source};
}

const registration added[] = {
    add_kernel(upload_name, define<false>, {.reps = 2, .size = 1 << 25, .position = 3}),
    add_kernel(download_name, define<true>, {.reps = 2, .size = 1 << 25, .position = 4})};

#elif BENCH_CUDA

rep copying(void* to, const void* from, index count, cudaMemcpyKind direction) {
  return [=] {
    gpu::check(cudaMemcpy(to, from, count * sizeof(double), direction), "copy");
    // From pageable memory it may return before the last piece has arrived.
    gpu::check(cudaStreamSynchronize(nullptr), "finish a copy");
  };
}

rep upload(pointer_workspace& data) {
  return copying(data.pointer("copy"), data.initial().values("source"), data.extent(),
                 cudaMemcpyHostToDevice);
}

rep download(pointer_workspace& data) {
  return copying(data.result("copy"), data.pointer("source"), data.extent(),
                 cudaMemcpyDeviceToHost);
}

const registration added[] = {add_baseline(upload_name, gpu::variant, upload),
                              add_baseline(download_name, gpu::variant, download)};

#elif BENCH_SPANWISE

rep upload(array_workspace& data) {
  const std::span source(data.initial().values("source"), data.extent());
  return [source, q = data.queue(), copy = data.part("copy")] { sw::copy(q, source, copy); };
}

rep download(array_workspace& data) {
  const std::span copy(data.result("copy"), data.extent());
  return [copy, q = data.queue(), source = data.part("source")] { sw::copy(q, source, copy); };
}

const registration added[] = {add_spanwise(upload_name, "copy", {{"default", upload}}),
                              add_spanwise(download_name, "copy", {{"default", download}})};

#endif

}  // namespace bench::runtime_transfer
