// Vendor for the Ternary group on NVIDIA GPUs: dense products, with nothing quantised.
#include <spanwise/float16.hpp>

#include "bench/baselines/cublas_handle.hpp"
#include "bench/baselines/dense_layers.hpp"

namespace bench::baseline::gpu {
namespace {

rep as_graph(const std::vector<rep>& steps) {
  const auto run_all = [&] {
    for (const rep& step : steps) step();
  };
  run_all();  // cuBLAS loads its kernels, which it cannot do while captured.
  wait();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  check(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal), "capture a graph");
  run_all();
  check(cudaStreamEndCapture(stream(), &graph), "capture a graph");
  check(cudaGraphInstantiate(&ready, graph, 0), "instantiate a graph");
  check(cudaGraphDestroy(graph), "destroy a graph");
  // The steps own the weights.
  return [steps, owned = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy)] {
    check(cudaGraphLaunch(owned.get(), stream()), "launch a graph");
  };
}

template <class T, cudaDataType Type>
rep cublas_layers(pointer_workspace& data) {
  std::vector<rep> layers = dense_layers<T>(
      data, device_space, [](const ternary::product& one, const T* x, const T* w, T* y) {
        const auto m = static_cast<int>(one.m), k = static_cast<int>(one.k),
                   n = static_cast<int>(one.n);
        const float alpha = 1, beta = 0;
        check_cublas(cublasGemmEx(cublas_handle(), CUBLAS_OP_T, CUBLAS_OP_N, n, m, k, &alpha, w,
                                  Type, k, x, Type, k, &beta, y, Type, n, CUBLAS_COMPUTE_32F,
                                  CUBLAS_GEMM_DEFAULT));
      });
  return ternary::is_whole_model(data.definition()) ? as_graph(layers)
                                                    : ternary::in_turn(std::move(layers));
}

rep device_copy(pointer_workspace& data) {
  return [x = data.pointer<float>("x"), y = data.pointer<float>("y"),
          bytes = data.definition().buffers.front().bytes] {
    check(cudaMemcpyAsync(y, x, bytes, cudaMemcpyDeviceToDevice, stream()), "copy");
  };
}

implementation vendor(const char* kernel, rep (*prepare)(pointer_workspace&)) {
  return over_pointers(kernel, "Vendor", site::device, device_space, prepare);
}

const registration dense_peers({vendor("Ternary_TOKEN", cublas_layers<spanwise::bf16, CUDA_R_16BF>),
                                vendor("Ternary_GEMM", cublas_layers<spanwise::bf16, CUDA_R_16BF>),
                                vendor("Ternary_GEMV", cublas_layers<float, CUDA_R_32F>),
                                vendor("Ternary_BANDWIDTH", device_copy)});

}  // namespace
}  // namespace bench::baseline::gpu
