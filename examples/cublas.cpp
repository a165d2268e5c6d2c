// Calls cuBLAS between two kernels, on the caller's own stream and with no copy or wait.
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cstdio>

#include <spanwise/borrow.hpp>
#include <spanwise/recording.hpp>
#include <spanwise/reduce.hpp>

namespace sw = spanwise;

constexpr int n = 1000;

void require(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

/// Sets `total` to the sum of y = 2 x + 1, where x counts from 0.
void sum_of_odd_numbers(const sw::queue& q, cublasHandle_t cublas, const sw::part_of<double>& x,
                        sw::array<double>& y, sw::array<double>& total) {
  sw::launch(q, sw::args(sw::overwrite(sw::elements(x)), sw::overwrite(sw::elements(y))),
             [](sw::index_t i, double& count, double& one) {
               count = double(i);
               one = 1;
             });
  {
    const auto loan = sw::borrow_on_stream(q, sw::args(sw::read(x), sw::update(sw::elements(y))));
    const double two = 2;
    cublasSetStream(cublas, static_cast<cudaStream_t>(loan.native_stream()));
    require(cublasDaxpy(cublas, n, &two, loan.get<0>().data(), 1, loan.get<1>().whole().data(),
                        1) == CUBLAS_STATUS_SUCCESS,
            "cublasDaxpy failed");
  }
  sw::launch(q, sw::args(sw::read(sw::elements(y)), sw::reduce(sw::sum, total)),
             [](sw::index_t, double odd, auto sum) { sum += odd; });
}

int main() try {
  const sw::queue first_use(sw::backend::cuda);  // Throws with the cause if there is no GPU.
  cudaStream_t stream = nullptr;
  cublasHandle_t cublas = nullptr;
  void* own_memory = nullptr;
  require(cudaStreamCreate(&stream) == cudaSuccess &&
              cublasCreate(&cublas) == CUBLAS_STATUS_SUCCESS &&
              cudaMalloc(&own_memory, n * sizeof(double)) == cudaSuccess,
          "CUDA could not be set up");
  {
    const sw::queue q = sw::queue::adopting(stream);
    const auto x = sw::on_device(sw::view(static_cast<double*>(own_memory), n));
    sw::array<double> y(q, n), total(q, 1);
    sum_of_odd_numbers(q, cublas, x, y, total);
    require(total.read_on_host()(0) == n * n && q.native_stream() == stream, "the sum is wrong");

    // A recording that is a CUDA graph captures cuBLAS's kernel too.
    if (q.device().launches_asynchronously) {
      total.overwrite_on_host()(0) = 0;
      sw::recording(q, [&] { sum_of_odd_numbers(q, cublas, x, y, total); }).replay();
    }
    require(total.read_on_host()(0) == n * n && q.counters().bytes_to_device == 0,
            "the replay is wrong");
    std::printf("the first %d odd numbers add up to %g\n", n, total.read_on_host()(0));
  }
  cudaFree(own_memory);
  cublasDestroy(cublas);
  cudaStreamDestroy(stream);
} catch (const std::exception& failure) {
  std::printf("%s\n", failure.what());
  return 1;
}
